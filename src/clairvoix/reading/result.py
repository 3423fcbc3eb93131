"""Everything that is known about one input, from its alignment to its scores."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from clairvoix.data.utterance import Utterance
from clairvoix.reading.prosody import Prosody
from clairvoix.reading.quality import Quality
from clairvoix.reading.reading import Reading
from clairvoix.reading.statistics import Statistics


@dataclass(frozen=True)
class Block:
    """About a second of speech, with any pauses inside it."""

    start: float
    end: float
    scores: dict[str, float]


@dataclass
class Result:
    utterance: Utterance
    status: Literal["accepted", "rejected", "error"]
    reasons: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=lambda: Reading(0, [], [], [], []))
    quality: Quality | None = None
    measures: dict[str, float] = field(default_factory=dict)  # What the validator's SVMs read.
    statistics: Statistics | None = None
    prosody: Prosody | None = None
    deviation: float | None = None  # Features altered per phone.
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    timeline: list[Block] = field(default_factory=list)

    def settle(self, reasons: list[str]) -> None:
        """Accepts the recording, or rejects it if there is any reason to."""
        self.status, self.reasons = "rejected" if reasons else "accepted", reasons


def failed(utterance: Utterance, problem: object) -> Result:
    return Result(utterance, "error", [str(problem)])


def without_errors(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result.status != "error"]
