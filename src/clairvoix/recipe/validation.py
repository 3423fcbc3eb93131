"""Stage 6: trains the validator, and judges every recording."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from clairvoix.alignment.training import Transcribed
from clairvoix.data.files import write_json
from clairvoix.features.mel import FRAME_RATE
from clairvoix.model import VALIDATOR
from clairvoix.pipeline import Prepared
from clairvoix.reading.faults import FAULTS, FIT, Measures, fit_svms, make_faults
from clairvoix.reading.result import Result
from clairvoix.reading.validation import Svm, judge
from clairvoix.recipe.alignment import align_prepared
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import SETS, Work

_MIN_VERDICTS = 10  # Of each kind, for the user's own to replace the made faults.
_RATED_SHARE = 0.75
_MAX_FIT_EXAMPLES = 4000


def validate(work: Work) -> None:
    results = {shard: work.read_results("alignments", shard) for shard in work.shards()}
    svms = _train(work, results)
    write_json(work.model_folder / VALIDATOR, svms)
    for svm in svms:
        terms = " ".join(f"{weight:+.2f} {name}" for name, weight in svm.weights.items())
        tell(f"{svm.fault} if {svm.bias:.2f} {terms} > 0")
    for name in SETS:
        counts = Counter[bool]()
        for shard in work.shards(name):
            heard = [result for result in results[shard] if result.status != "error"]
            verdicts = {r.utterance.id: judge(r, svms, work.config.validation) for r in heard}
            write_json(work.file("verdicts", shard), verdicts)
            counts.update(map(bool, verdicts.values()))
        tell(f"{name}: {counts[False]} accepted, {counts[True]} rejected")


def _train(work: Work, results: dict[str, list[Result]]) -> list[Svm]:
    rng = np.random.default_rng(work.config.seed)
    healthy, rated = (
        [
            r
            for shard in work.shards(name)
            for r in results[shard]
            if r.measures and not r.utterance.held_out
        ]
        for name in ("train", "rated")
    )
    verdicts = [
        work.ratings[r.utterance.id].fit if r.utterance.id in work.ratings else None for r in rated
    ]
    fit, unfit = (
        [r.measures for r, v in zip(rated, verdicts, strict=True) if v is side]
        for side in (True, False)
    )
    if min(len(fit), len(unfit)) >= _MIN_VERDICTS:
        return fit_svms(fit, {"unfit": unfit})
    # Poor speakers are among the fit examples: they are what we are here to measure.
    rated = [
        result for result, verdict in zip(rated, verdicts, strict=True) if verdict is not False
    ]
    healthy, rated = ([group[n] for n in rng.permutation(len(group))] for group in (healthy, rated))
    minutes = work.config.validation.training_minutes
    sources = {
        "train": _first_minutes(healthy, minutes * (1 - _RATED_SHARE)),
        "rated": _first_minutes(rated, minutes * _RATED_SHARE),
    }
    examples = rated[:_MAX_FIT_EXAMPLES] + healthy[: max(100, len(rated) // 4)]
    made = _measure_faults(work, sources, rng)
    return fit_svms([result.measures for result in examples] + made.pop(FIT), made)


def _first_minutes(results: Sequence[Result], minutes: float) -> dict[str, Result]:
    ends = np.cumsum([result.reading.frames for result in results]) / FRAME_RATE / 60
    return {r.utterance.id: r for r in results[: 1 + int(np.searchsorted(ends, minutes))]}


def _measure_faults(
    work: Work, chosen: dict[str, dict[str, Result]], rng: np.random.Generator
) -> dict[str, list[Measures]]:
    items = [
        (item, chosen[name][item.utterance.id].reading)
        for name in chosen
        for shard in work.shards(name)
        for item in work.prepared(shard)[0]
        if item.utterance.id in chosen[name]
    ]
    faults = list(make_faults([(Transcribed(i.log_mel, i.prompt or ()), r) for i, r in items], rng))
    any_item = items[0][0]
    made = [Prepared(any_item.utterance, f.prompt, f.log_mel, any_item.quality) for _, f in faults]
    measures: dict[str, list[Measures]] = {fault: [] for fault in (FIT, *FAULTS)}
    for (fault, _), result in zip(faults, align_prepared(work, made), strict=True):
        measures[fault].append(result.measures)
    return measures
