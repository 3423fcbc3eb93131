"""How well a recipe's measures follow the listeners."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.config import Scale
from clairvoix.data.ratings import Rating
from clairvoix.reading.result import Result
from clairvoix.scoring.member import FROM_DETECTORS
from clairvoix.speakers import SpeakerResult

Pair = tuple[float | None, float | None]  # A measure and a rating.
_BANDS = 5


@dataclass(frozen=True)
class Agreement:
    n: int
    r: float | None  # Pearson's; None where it is undefined.


@dataclass(frozen=True)
class Figure:
    level: str  # speaker, recording, word or phone.
    measure: str
    rating: str
    accepted: Agreement
    with_rejected: Agreement


@dataclass(frozen=True)
class Assessed:
    """One sitting's recordings, and its result without and with the rejected ones."""

    results: list[Result]
    accepted: SpeakerResult
    with_rejected: SpeakerResult


def agreement(pairs: Iterable[Pair]) -> Agreement:
    values = np.array([pair for pair in pairs if None not in pair], dtype=float).reshape(-1, 2)
    defined = len(values) >= 3 and np.ptp(values, axis=0).all()
    return Agreement(len(values), round(float(np.corrcoef(values.T)[0, 1]), 4) if defined else None)


def evaluate(
    sittings: Sequence[Assessed], ratings: Mapping[str, Rating], names: Iterable[str]
) -> list[Figure]:
    """Every figure that these sittings have the ratings for."""
    heard = [
        result for sitting in sittings for result in sitting.results if result.status != "error"
    ]
    subsets = ([result for result in heard if result.status == "accepted"], heard)

    def rating(result: Result) -> Rating:
        return ratings.get(result.utterance.id, Rating())

    rated = [
        mean_scores(rating(result).overall for result in sitting.results) for sitting in sittings
    ]
    figures = []
    for name in names:
        for measure in _speaker_measures(None, name):
            without, included = (
                agreement(
                    (_speaker_measures(getattr(sitting, side), name)[measure], means.get(name))
                    for sitting, means in zip(sittings, rated, strict=True)
                )
                for side in ("accepted", "with_rejected")
            )
            figures.append(Figure("speaker", measure, name, without, included))
        without, included = (
            agreement((r.scores.get(name), rating(r).overall.get(name)) for r in subset)
            for subset in subsets
        )
        figures.append(Figure("recording", "scorer", name, without, included))
    for level in ("word", "phone"):
        without, included = (
            agreement(pair for r in subset for pair in _level_pairs(r, rating(r), level))
            for subset in subsets
        )
        figures.append(Figure(level, "scorer", level, without, included))
    return [figure for figure in figures if figure.with_rejected.n]


def mean_scores(scores: Iterable[dict[str, float]]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for own in scores:
        for name, value in own.items():
            values.setdefault(name, []).append(value)
    return {name: float(np.mean(each)) for name, each in values.items()}


def _speaker_measures(speaker: SpeakerResult | None, rating: str) -> dict[str, float | None]:
    return {
        "balanced accuracy": speaker.balanced_accuracy if speaker else None,
        "global ANPS": speaker.anps.overall if speaker else None,
        "scorer": speaker.scores.get(rating) if speaker else None,
        "block regression": speaker.scores.get(FROM_DETECTORS + rating) if speaker else None,
    }


def _level_pairs(result: Result, rating: Rating, level: str) -> Iterator[Pair]:
    entries = result.reading.by_position
    if level == "word":
        scores, rated = [entry.score for entry in entries], rating.words
    else:
        scores, rated = [phone.score for entry in entries for phone in entry.phones], rating.phones
    if rated is not None and len(rated) == len(scores):
        yield from zip(scores, rated, strict=True)


def rejections_by_band(
    results: Sequence[Result], ratings: Mapping[str, Rating], name: str, scale: Scale
) -> list[tuple[str, int, int]]:
    """For each fifth of a scale: its range, its recordings, and how many were not accepted."""
    edges = np.linspace(scale.low, scale.high, _BANDS + 1)
    counts = np.zeros((_BANDS, 2), dtype=int)
    for result in results:
        value = ratings.get(result.utterance.id, Rating()).overall.get(name)
        if value is not None:
            counts[np.searchsorted(edges[1:-1], value)] += (1, result.status != "accepted")
    return [
        (f"{'over ' * bool(n)}{edges[n]:g} to {edges[n + 1]:g}", int(total), int(unfit))
        for n, (total, unfit) in enumerate(counts)
    ]
