"""The range of ANPS among healthy speakers, and which of a speaker's features lie below it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clairvoix.interpret.anps import Anps, Interval

MIN_CONTROLS = 5
_MIN_SPEAKERS, _COVERED = 3, 0.95


@dataclass(frozen=True)
class HealthyRanges:
    source: Literal["controls", "reference"]  # The rated corpus's controls, or reference speakers.
    speakers: int
    ranges: dict[str, Interval]  # Keyed as `Anps.values`; without what too few of them had.

    def below(self, anps: Anps) -> list[str]:
        """The scores whose whole interval is below the range, the furthest first."""
        gaps = {
            name: self.ranges[name][0] - interval[1]
            for name, interval in anps.intervals.items()
            if interval and name in self.ranges
        }
        return sorted((name for name, gap in gaps.items() if gap > 0), key=lambda n: -gaps[n])


def healthy_ranges(
    source: Literal["controls", "reference"], scores: Sequence[tuple[str, Anps]]
) -> HealthyRanges:
    """Where 95% of new healthy readings should fall, from pairs of a speaker and a reading."""
    from scipy.stats import t

    ranges = {}
    for name in scores[0][1].values if scores else ():
        measured = [(who, v) for who, anps in scores if (v := anps.values[name]) is not None]
        speakers, values = len({who for who, _ in measured}), [value for _, value in measured]
        if speakers >= _MIN_SPEAKERS:
            width = t.ppf((1 + _COVERED) / 2, speakers - 1) * (1 + 1 / speakers) ** 0.5
            ends = np.mean(values) + np.array([-1, 1]) * width * np.std(values, ddof=1)
            low, high = ends.clip(0, 1).round(4).tolist()
            ranges[name] = low, high
    return HealthyRanges(source, len({who for who, _ in scores}), ranges)
