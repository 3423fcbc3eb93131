"""A rated sitting, boiled down to what the tables and figures need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from clairvoix.config import RatingsConfig, Scale
from clairvoix.data.ratings import CONTROL, Rating, Traits
from clairvoix.interpret.anps import Interval
from clairvoix.reading.result import Block, Result
from clairvoix.scoring.member import FROM_DETECTORS, FROM_LOGITS, SCORER
from clairvoix.speakers import SpeakerResult

PREDICTORS = {"scorer": SCORER, "regression": FROM_DETECTORS, "logit regression": FROM_LOGITS}
ALL, ACCEPTED = "all", "accepted"
_Item = tuple[float, float | None, Interval | None]  # A rating, its score and that one's interval.


class Target(NamedTuple):
    level: str  # speaker, recording, block, word or phone.
    rating: str
    predictor: str
    recordings: str  # `ALL` or `ACCEPTED`.


@dataclass(frozen=True)
class Recording:
    id: str
    status: str
    ratings: dict[str, float]
    timeline: list[Block]


@dataclass(frozen=True)
class Visit:
    accepted: SpeakerResult
    with_rejected: SpeakerResult
    held_out: bool
    traits: Traits
    ratings: dict[str, float]  # The means over its recordings.
    recordings: list[Recording]
    confusions: np.ndarray  # Of the accepted recordings' frames.
    # A row per rated item: its rating, its score, and whether the score's interval holds the
    # rating. What is missing is NaN.
    scored: dict[Target, np.ndarray]
    judged: dict[tuple[str, str], np.ndarray]  # By level and rating: items by judges.

    @property
    def speaker(self) -> str:
        return self.accepted.sitting.speaker

    @property
    def is_patient(self) -> bool:
        return self.traits.group not in ("", CONTROL)


def scale_of(config: RatingsConfig, level: str, rating: str) -> Scale:
    aspects = {f"word {name}": scale for name, scale in config.word_aspects.items()}
    scales = {"word": {"word": config.word, **aspects}, "phone": {"phone": config.phone}}
    scale = scales[level][rating] if level in scales else config.overall[rating]
    assert scale is not None
    return scale


def make_visit(
    results: Sequence[Result],
    ratings: Sequence[Rating],
    speakers: tuple[SpeakerResult, SpeakerResult],
    confusions: np.ndarray,
) -> Visit:
    """`speakers` is the sitting's result without its rejected recordings, then with them."""
    names = dict.fromkeys(name for rating in ratings for name in rating.overall)
    means = {name: fmean(r.overall[name] for r in ratings if name in r.overall) for name in names}
    rated = list(zip(results, ratings, strict=True))
    items: dict[Target, list[_Item]] = {}
    for which, speaker in zip((ACCEPTED, ALL), speakers, strict=True):
        found = list(_overall_items("speaker", means, speaker))
        for result, rating in rated:
            if which == ALL or result.status == "accepted":
                found += _recording_items(result, rating)
        for level, name, predictor, item in found:
            items.setdefault(Target(level, name, predictor, which), []).append(item)
    return Visit(
        *speakers,
        held_out=results[0].utterance.held_out,
        traits=next((rating.traits for rating in ratings if rating.traits != Traits()), Traits()),
        ratings=means,
        recordings=[Recording(r.utterance.id, r.status, o.overall, r.timeline) for r, o in rated],
        confusions=confusions,
        scored={target: _as_array(own) for target, own in items.items()},
        judged=_judged(ratings),
    )


def _overall_items(
    level: str, ratings: dict[str, float], scored: Result | SpeakerResult
) -> Iterator[tuple[str, str, str, _Item]]:
    for name, value in ratings.items():
        for predictor, prefix in PREDICTORS.items():
            score, interval = scored.scores.get(prefix + name), scored.intervals.get(prefix + name)
            yield level, name, predictor, (value, score, interval)


def _recording_items(result: Result, rating: Rating) -> Iterator[tuple[str, str, str, _Item]]:
    yield from _overall_items("recording", rating.overall, result)
    for name, value in rating.overall.items():
        for block in result.timeline:
            score = block.scores.get(FROM_DETECTORS + name)
            yield "block", name, "regression", (value, score, None)
    words = result.reading.by_position
    levels = [
        ("word", "word", rating.words or [], [word.score for word in words]),
        *(
            ("word", f"word {name}", values, [(word.aspects or {}).get(name) for word in words])
            for name, values in rating.word_aspects.items()
        ),
        ("phone", "phone", rating.phones or [], [p.score for word in words for p in word.phones]),
    ]
    for level, name, values, scores in levels:
        # Ratings that cannot be matched with the prompt stay, so that they are counted as unscored.
        matched = scores if len(scores) == len(values) else [None] * len(values)
        for value, score in zip(values, matched, strict=True):
            yield level, name, "scorer", (value, score, None)


def _as_array(items: list[_Item]) -> np.ndarray:
    return np.array(
        [(value, score, ends and ends[0] <= value <= ends[1]) for value, score, ends in items],
        dtype=float,
    )


def _judged(ratings: Sequence[Rating]) -> dict[tuple[str, str], np.ndarray]:
    tables: dict[tuple[str, str], list[np.ndarray]] = {}
    for rating in ratings:
        for name, judges in rating.judges.items():
            if items := max(map(len, judges), default=0):
                columns = [own if len(own) == items else [np.nan] * items for own in judges]
                level = name if name in ("word", "phone") else "recording"
                tables.setdefault((level, name), []).append(np.array(columns).T)
    judged = {key: stack_judges(own) for key, own in tables.items()}
    for (level, name), table in list(judged.items()):
        if level == "recording":
            means = np.ma.masked_invalid(table).mean(axis=0, keepdims=True)
            judged["speaker", name] = means.filled(np.nan)
    return judged


def stack_judges(tables: Sequence[np.ndarray]) -> np.ndarray:
    """One table of items by judges, from tables that may have fewer judges."""
    most = max(table.shape[1] for table in tables)
    return np.vstack(
        [np.pad(t, ((0, 0), (0, most - t.shape[1])), constant_values=np.nan) for t in tables]
    )
