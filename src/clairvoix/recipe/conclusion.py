"""Stage 12: the outputs for the rated corpus, RESULTS.md, and the model folder."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from clairvoix import parts
from clairvoix.card import write_card
from clairvoix.data.files import read_arrays, read_jsonl, read_text, replacing, write_text
from clairvoix.data.outputs import claiming
from clairvoix.lang.lexicon import read_lexicon
from clairvoix.reading.result import Result
from clairvoix.recipe import layout
from clairvoix.recipe.evaluation import evaluate
from clairvoix.recipe.illustration import illustrate
from clairvoix.recipe.listening import stored_speakers
from clairvoix.recipe.progress import tell
from clairvoix.recipe.summary import Summary
from clairvoix.recipe.work import Work, sittings
from clairvoix.records import build
from clairvoix.report.folder import write_outputs
from clairvoix.scoring.predictor import SittingScores
from clairvoix.structure.proficiency import Proficiency
from clairvoix.study.cohorts import make_cohorts
from clairvoix.study.visits import Visit, make_visit


def conclude(work: Work) -> None:
    note = read_text(work.root / "note.txt").strip() if (work.root / "note.txt").exists() else ""
    results: list[Result] = []
    visits, shard_of = [], {}
    for shard in work.shards("rated"):
        for own, visit in _assessed(work, shard):
            results += own
            visits.append(visit)
            shard_of[visit.accepted.sitting] = shard
    guessed = read_lexicon(work.root / layout.GUESSED_WORDS, work.model.language)
    write_outputs(
        work.root / "results",
        results,
        [visit.accepted for visit in visits],
        guessed,
        work.model,
        work.config.report.formats,
        work.config.report.language,
        work.ratings,
    )
    del results  # Visits are far smaller, and are all that the study reads.
    cohorts = make_cohorts(visits)
    summary = Summary(work, cohorts, evaluate(work, cohorts))
    write_text(work.root / "RESULTS.md", summary.write_up(note))
    _export_model(work)
    illustrate(work, cohorts, shard_of)
    tell("\n".join(filter(None, [" ", summary.headline(), " ", work.model.notice])))


def _assessed(work: Work, shard: str) -> Iterator[tuple[list[Result], Visit]]:
    evidence = read_arrays(work.file("evidence", shard))
    each = zip(
        sittings(work.read_results("scores", shard)),
        stored_speakers(work, shard),
        read_jsonl(work.file("speaker_scores", shard)),
        read_jsonl(work.file("structures", shard)),
        strict=True,
    )
    for number, (results, speakers, scores, structure) in enumerate(each):
        accepted, with_rejected = (
            replace(speaker, **vars(build(SittingScores, own)))
            for speaker, own in zip(speakers, scores, strict=True)
        )
        proficiency = build(Proficiency, structure) if structure else None
        both = replace(accepted, proficiency=proficiency), with_rejected
        ratings = [work.rating(result) for result in results]
        yield results, make_visit(results, ratings, both, evidence[f"confusions/{number}"])


def _export_model(work: Work) -> None:
    """A copy, so that the last whole model stays usable while stages are run again."""
    names = [path.name for path in layout.existing(work.root, layout.MODEL_FILES)]
    folder = work.root / "model"
    with claiming(folder, [parts.CARD, *names]):
        for name in names:
            with replacing(folder / name) as partial:
                shutil.copyfile(work.model.part(name), partial)
        write_card(folder, work.model.card)  # Last: without it the folder does not load.
