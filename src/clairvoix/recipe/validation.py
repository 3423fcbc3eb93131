"""Stage 6: trains the validator, and judges every recording."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from clairvoix import parts
from clairvoix.alignment.training import Transcribed
from clairvoix.data.files import read_json, read_jsonl, write_json
from clairvoix.data.ratings import Rating
from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.faults import FAULTS, FIT, Measures, fit_svms, make_faults
from clairvoix.reading.reading import make_reading
from clairvoix.reading.result import without_errors
from clairvoix.reading.validation import Svm, judge, measure_match
from clairvoix.recipe.inheritance import inherit
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import SETS, Work

_MIN_VERDICTS = 10  # Of each kind, for the user's own to replace the made faults.
_RATED_SHARE = 0.75
_MAX_FIT_EXAMPLES = 4000


class _Aligned(NamedTuple):
    shard: str
    id: str
    frames: int
    measures: Measures
    fit: bool | None  # The user's verdict.


def train(work: Work) -> None:
    path = work.model_folder / parts.VALIDATOR
    if not (path.exists() or inherit(work.config, work.model_folder, parts.VALIDATOR)):
        write_json(path, _train(work))
    for svm in work.model.svms:
        terms = " ".join(f"{weight:+.2f} {name}" for name, weight in svm.weights.items())
        tell(f"{svm.fault} if {svm.bias:.2f} {terms} > 0")


def judge_readings(work: Work) -> None:
    for shard in work.unfinished(["verdicts"]):
        heard = without_errors(work.read_results("alignments", shard))
        verdicts = {
            r.utterance.id: judge(r, work.model.svms, work.config.validation) for r in heard
        }
        write_json(work.file("verdicts", shard), verdicts)


def count_verdicts(work: Work) -> None:
    for name in SETS:
        each = (read_json(work.file("verdicts", shard)) for shard in work.shards(name))
        counts = Counter(bool(reasons) for verdicts in each for reasons in verdicts.values())
        tell(f"{name}: {counts[False]} accepted, {counts[True]} rejected")


def _train(work: Work) -> list[Svm]:
    rng = np.random.default_rng(work.config.seed)
    healthy, rated = (_aligned(work, name) for name in ("train", "rated"))
    fit, unfit = ([own.measures for own in rated if own.fit is side] for side in (True, False))
    if min(len(fit), len(unfit)) >= _MIN_VERDICTS:
        return fit_svms(fit, {"unfit": unfit})
    # Poor speakers are among the fit examples: they are what we are here to measure.
    rated = [own for own in rated if own.fit is not False]
    healthy, rated = ([group[n] for n in rng.permutation(len(group))] for group in (healthy, rated))
    minutes = work.config.validation.training_minutes
    sources = _first_minutes(healthy, minutes * (1 - _RATED_SHARE))
    sources += _first_minutes(rated, minutes * _RATED_SHARE)
    rated = rated[:_MAX_FIT_EXAMPLES]
    examples = rated + healthy[: max(100, len(rated) // 4)]
    made = _measure_faults(work, sources, rng)
    return fit_svms([own.measures for own in examples] + made.pop(FIT), made)


def _aligned(work: Work, name: str) -> list[_Aligned]:
    """Without the readings themselves, which would fill the memory on a large corpus."""
    return [
        _Aligned(
            shard,
            line["utterance"]["id"],
            line["reading"]["frames"],
            line["measures"],
            work.ratings.get(line["utterance"]["id"], Rating()).fit,
        )
        for shard in work.shards(name)
        for line in read_jsonl(work.file("alignments", shard))
        if line["measures"] and not line["utterance"]["held_out"]
    ]


def _first_minutes(recordings: list[_Aligned], minutes: float) -> list[_Aligned]:
    ends = np.cumsum([own.frames for own in recordings]) / FRAME_RATE / 60
    return recordings[: 1 + int(np.searchsorted(ends, minutes))]


def _measure_faults(
    work: Work, chosen: list[_Aligned], rng: np.random.Generator
) -> dict[str, list[Measures]]:
    sources = []
    for shard in sorted({own.shard for own in chosen}):
        names = {own.id for own in chosen if own.shard == shard}
        readings = {r.utterance.id: r.reading for r in work.read_results("alignments", shard)}
        sources += [
            (Transcribed(item.log_mel.copy(), item.prompt or ()), readings[item.utterance.id])
            for item in work.prepared(shard)[0]
            if item.utterance.id in names
        ]
    measures: dict[str, list[Measures]] = {fault: [] for fault in (FIT, *FAULTS)}
    for fault, made in make_faults(sources, rng):
        (alignment,) = work.model.aligner.align([made.log_mel], [made.prompt])
        reading = make_reading(alignment, made.prompt, made.log_mel, work.config.reading.keep)
        measures[fault].append(measure_match(reading, alignment))
    return measures
