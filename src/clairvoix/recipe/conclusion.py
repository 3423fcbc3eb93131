"""Stage 12: the outputs for the rated corpus, RESULTS.md, and the model folder."""

import shutil
from dataclasses import replace

from clairvoix import model
from clairvoix.data.files import read_jsonl, read_text, replacing, write_json, write_text
from clairvoix.data.outputs import claiming
from clairvoix.lang.lexicon import read_lexicon
from clairvoix.pipeline import SpeakerResult, mean_scores
from clairvoix.recipe import progress, summary
from clairvoix.recipe.classification import sittings
from clairvoix.recipe.evaluation import Assessed, Figure, evaluate
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work
from clairvoix.records import build
from clairvoix.report.folder import write_outputs


def conclude(work: Work) -> None:
    note = read_text(work.root / "note.txt").strip() if (work.root / "note.txt").exists() else ""
    assessed = [sitting for shard in work.shards("rated") for sitting in _assessed(work, shard)]
    results = [result for sitting in assessed for result in sitting.results]
    guessed = read_lexicon(work.root / "data" / "lang" / "guessed_words.txt", work.model.language)
    write_outputs(
        work.root / "results", results, [s.accepted for s in assessed], guessed, work.model
    )
    figures = _figures(work, assessed)
    write_json(
        work.root / "results.json", {"synthetic": work.model.card.synthetic, "figures": figures}
    )
    write_text(work.root / "RESULTS.md", summary.write_up(work, results, figures, note))
    _export_model(work)
    tell("\n".join(filter(None, [" ", summary.headline(work, figures), " ", work.model.notice])))


def _assessed(work: Work, shard: str) -> list[Assessed]:
    assessed = []
    groups = sittings(work.read_results("scores", shard))
    for results, pair in zip(groups, read_jsonl(work.file("anps", shard)), strict=True):
        accepted, with_rejected = build(list[SpeakerResult], pair)
        own = mean_scores(result.scores for result in results if result.status == "accepted")
        every = mean_scores(result.scores for result in results)
        assessed.append(
            Assessed(results, replace(accepted, scores=own), replace(with_rejected, scores=every))
        )
    return assessed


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
    optional = {
        model.ALIGNER: progress.is_done(work.root, 4),
        model.VALIDATOR: progress.is_done(work.root, 6),
        model.PREDICTOR: work.model.card.has_predictor,
    }
    parts = [model.LANGUAGE, model.LEXICON, model.CNN, model.REFERENCE, model.DETECTORS]
    parts += [name for name, trained in optional.items() if trained]
    folder = work.root / "model"
    with claiming(folder, [model.CARD, *parts]):
        for name in parts:
            with replacing(folder / name) as partial:
                shutil.copyfile(work.model.part(name), partial)
        model.write_card(folder, work.model.card)  # Last: without it the folder does not load.
