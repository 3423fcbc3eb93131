"""Stage 12: the outputs for the rated corpus, RESULTS.md, and the model folder."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from clairvoix import parts
from clairvoix.card import write_card
from clairvoix.data.files import read_jsonl, read_text, replacing, write_json, write_text
from clairvoix.data.outputs import claiming
from clairvoix.lang.lexicon import read_lexicon
from clairvoix.recipe import layout, summary
from clairvoix.recipe.evaluation import Assessed, Figure, evaluate
from clairvoix.recipe.listening import stored_speakers
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work, sittings
from clairvoix.records import build
from clairvoix.report.folder import write_outputs
from clairvoix.scoring.predictor import SittingScores
from clairvoix.structure.proficiency import Proficiency


def conclude(work: Work) -> None:
    note = read_text(work.root / "note.txt").strip() if (work.root / "note.txt").exists() else ""
    assessed = [sitting for shard in work.shards("rated") for sitting in _assessed(work, shard)]
    results = [result for sitting in assessed for result in sitting.results]
    guessed = read_lexicon(work.root / layout.GUESSED_WORDS, work.model.language)
    write_outputs(
        work.root / "results",
        results,
        [s.accepted for s in assessed],
        guessed,
        work.model,
        work.config.report.formats,
        work.config.report.language,
        work.ratings,
    )
    figures = _figures(work, assessed)
    write_json(
        work.root / "results.json", {"synthetic": work.model.card.synthetic, "figures": figures}
    )
    write_text(work.root / "RESULTS.md", summary.write_up(work, results, figures, note))
    _export_model(work)
    tell("\n".join(filter(None, [" ", summary.headline(work, figures), " ", work.model.notice])))


def _assessed(work: Work, shard: str) -> Iterator[Assessed]:
    for results, speakers, scores, structure in zip(
        sittings(work.read_results("scores", shard)),
        stored_speakers(work, shard),
        read_jsonl(work.file("speaker_scores", shard)),
        read_jsonl(work.file("structures", shard)),
        strict=True,
    ):
        accepted, with_rejected = (
            replace(speaker, **vars(build(SittingScores, own)))
            for speaker, own in zip(speakers, scores, strict=True)
        )
        proficiency = build(Proficiency, structure) if structure else None
        yield Assessed(results, replace(accepted, proficiency=proficiency), with_rejected)


def _figures(work: Work, assessed: list[Assessed]) -> dict[str, list[Figure]]:
    """Test speakers are kept apart from the others, and each task from the next."""
    several_tasks = len({sitting.accepted.sitting.task for sitting in assessed}) > 1
    groups: dict[str, list[Assessed]] = {}
    for sitting in assessed:
        utterance = sitting.results[0].utterance
        name = "test speakers" if utterance.held_out else "cross-validated"
        groups.setdefault(name + f", task {utterance.task}" * several_tasks, []).append(sitting)
    names = work.config.ratings.overall
    return {name: evaluate(groups[name], work.ratings, names) for name in sorted(groups)}


def _export_model(work: Work) -> None:
    """A copy, so that the last whole model stays usable while stages are run again."""
    names = [path.name for path in layout.existing(work.root, layout.MODEL_FILES)]
    folder = work.root / "model"
    with claiming(folder, [parts.CARD, *names]):
        for name in names:
            with replacing(folder / name) as partial:
                shutil.copyfile(work.model.part(name), partial)
        write_card(folder, work.model.card)  # Last: without it the folder does not load.
