"""The figures, as SVG. Each is whole by itself, since it is also saved as a file."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.result import Result
from clairvoix.report.colours import shade
from clairvoix.report.rendering import render
from clairvoix.report.terms import Measure, Terms
from clairvoix.speakers import SpeakerResult

_MAX_TICKS = 6


@dataclass(frozen=True)
class Axis:
    """From values to pixels."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[float]:
        least = (self.high - self.low) / _MAX_TICKS
        power = 10 ** math.floor(math.log10(least))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(number * step, 9) for number in range(first, last + 1)]


class RatedPoint(NamedTuple):
    who: str
    rating: float
    value: float
    held_out: bool


def score_gauge(terms: Terms, speaker: SpeakerResult, measure: Measure) -> str:
    x = _axis(measure, 14, 326)
    return render("score.svg", terms, speaker=speaker, measure=measure, x=x)


def feature_chart(terms: Terms, speaker: SpeakerResult) -> str | None:
    if all(local.value is None for local in speaker.anps.local.values()):
        return None
    x, altered = Axis(0, 1, 462, 632), terms.altered(speaker)
    return render("features.svg", terms, speaker=speaker, altered=altered, x=x)


def timeline(
    terms: Terms, speaker: SpeakerResult, results: Sequence[Result], measure: Measure
) -> str | None:
    """The accepted recordings, end to end."""
    accepted = [result for result in results if result.status == "accepted"]
    starts = [0.0, *itertools.accumulate(r.reading.frames / FRAME_RATE for r in accepted)]
    blocks = [
        (start + block.start, start + block.end, block.scores[measure.name])
        for start, result in zip(starts, accepted, strict=False)
        for block in result.timeline
        if measure.name in block.scores
    ]
    if not blocks:
        return None
    x, y = Axis(0, starts[-1], 36, 692), _axis(measure, 104, 26)
    steps = "".join(f"M{x(start)} {y(value)}H{x(end)}" for start, end, value in blocks)
    values = {"steps": steps, "joins": starts[1:-1], "x": x, "y": y}
    return render("timeline.svg", terms, speaker=speaker, measure=measure, **values)


def sessions(terms: Terms, series: Sequence[SpeakerResult], measure: Measure) -> str:
    x, y = Axis(-0.5, len(series) - 0.5, 36, 332), _axis(measure, 116, 30)
    return render("sessions.svg", terms, series=series, measure=measure, x=x, y=y)


def vowel_map(terms: Terms, speaker: SpeakerResult) -> str | None:
    if not (points := speaker.proficiency.vowel_map if speaker.proficiency else []):
        return None
    xs, ys = zip(*(place for p in points for place in (p.speaker, p.reference)), strict=True)
    # One unit is as long across as upward, or the map would falsify the distances.
    unit = max((max(xs) - min(xs)) / 280, (max(ys) - min(ys)) / 150, 1e-9)
    across, up = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    x, y = Axis(across, across + unit, 170, 171), Axis(up, up + unit, 113, 112)
    return render("vowels.svg", terms, speaker=speaker, points=points, x=x, y=y)


def scatter(
    terms: Terms, points: Sequence[RatedPoint], rated: Measure, measure: Measure, task: str
) -> str:
    x, y = _axis(rated, 44, 228), _axis(measure, 214, 30)
    if measure.kind == "anps":  # Global ANPS keeps to the top of its scale.
        y = replace(y, low=min(0.9, math.floor(10 * min(point.value for point in points)) / 10))
    values = {"rated": rated, "measure": measure, "task": task, "x": x, "y": y}
    return render("scatter.svg", terms, points=points, **values)


def heat_map(
    terms: Terms, rows: Sequence[tuple[SpeakerResult, str]], order: str, task: str
) -> str | None:
    """Each row is a speaker and the value that they are sorted by."""
    # One path per shade, not an element per cell, keeps a large cohort's page light.
    cells: dict[int | None, list[str]] = {}
    marks = []
    for row, (speaker, _) in enumerate(rows):
        below = terms.model.healthy.below(speaker.anps)
        for column, name in enumerate(terms.features):
            value = speaker.anps.local[name].value
            cells.setdefault(None if value is None else shade(value), []).append(f"{column} {row}")
            if name in below:
                marks.append((column, row))
    missing = cells.pop(None, [])
    if not cells:
        return None
    values = {"cells": cells, "missing": missing, "marks": marks, "order": order, "task": task}
    return render("heat_map.svg", terms, rows=rows, **values)


def _axis(measure: Measure, start: float, end: float) -> Axis:
    """The whole scale, so that a small difference looks small."""
    return Axis(measure.scale.low, measure.scale.high, start, end)
