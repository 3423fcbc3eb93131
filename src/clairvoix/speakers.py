"""What is known of a speaker in one sitting, and how that changes from session to session."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from clairvoix.data.utterance import Sitting
from clairvoix.interpret.anps import Anps, Interval
from clairvoix.structure.proficiency import Proficiency


@dataclass(frozen=True)
class SpeakerResult:
    """One sitting's scores, from its accepted recordings."""

    sitting: Sitting
    recordings: int
    accepted: int
    seconds: float  # Of speech.
    balanced_accuracy: float | None
    deviation: float | None  # Features altered per phone.
    anps: Anps
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Interval] = field(default_factory=dict)  # 90%, for the listeners' rating.
    # Per regression score, the points that each feature adds, against the best-rated speech.
    attribution: dict[str, dict[str, float]] = field(default_factory=dict)
    proficiency: Proficiency | None = None


@dataclass(frozen=True)
class Change:
    """One measure in two successive sessions of one speaker and task."""

    before: Sitting
    after: Sitting
    kind: Literal["score", "anps"]
    measure: str
    values: tuple[float, float]
    marked: bool  # Whether the two intervals are apart. Anything less may be chance.


def in_session_order(speakers: Sequence[SpeakerResult]) -> list[SpeakerResult]:
    """By speaker, task and session; session 2 comes before session 10."""

    def order(own: SpeakerResult) -> tuple[str, str, str]:
        speaker, session, task = own.sitting
        return speaker, task, re.sub(r"\d+", lambda digits: digits[0].zfill(12), session)

    return sorted(speakers, key=order)


def follow_up(speakers: Sequence[SpeakerResult]) -> Iterator[Change]:
    for before, after in itertools.pairwise(in_session_order(speakers)):
        if before.sitting._replace(session="") == after.sitting._replace(session=""):
            yield from compare_sittings(before, after)


def compare_sittings(before: SpeakerResult, after: SpeakerResult) -> Iterator[Change]:
    kinds: tuple[Literal["score", "anps"], ...] = ("score", "anps")
    for kind in kinds:
        (old, old_intervals), (new, new_intervals) = (
            (own.scores, own.intervals)
            if kind == "score"
            else (own.anps.values, own.anps.intervals)
            for own in (before, after)
        )
        for name in old:
            if (first := old[name]) is not None and (second := new.get(name)) is not None:
                marked = _apart(old_intervals.get(name), new_intervals.get(name))
                yield Change(before.sitting, after.sitting, kind, name, (first, second), marked)


def _apart(first: Interval | None, second: Interval | None) -> bool:
    return bool(first and second and (first[1] < second[0] or second[1] < first[0]))
