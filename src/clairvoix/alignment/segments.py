"""A best path as a list of timed segments, and the repair of gaps in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from clairvoix.alignment.engine import BestPath
from clairvoix.alignment.graph import CONTINUES, Label
from clairvoix.alignment.topology import STATES_PER_PHONE, row_maxima
from clairvoix.lang.prompt import Prompt

_SQUEEZED_PHONES, _SQUEEZED_PHONE_FRAMES, _SQUEEZED_MISFIT = 3, 4.0, 4.0
_CLEAR_PHONE = 0.6
_FAST_PHONE_FRAMES = 5  # Unknown speech shorter than this per phone cannot be the missing words.


@dataclass(frozen=True)
class FrameScores:
    likelihoods: np.ndarray  # Frames by HMM states, as logarithms.
    posteriors: np.ndarray  # Frames by phones.

    @property
    def speech(self) -> np.ndarray:
        return self.posteriors[:, 0] < 0.5

    @cached_property
    def best(self) -> np.ndarray:
        """The log-likelihood of each frame's best state."""
        return row_maxima(self.likelihoods)

    def within(self, frames: slice) -> "FrameScores":
        return FrameScores(self.likelihoods[frames], self.posteriors[frames])


@dataclass(frozen=True)
class Segment:
    """One phone, pause or stretch of unknown speech, in frames."""

    label: Label
    start: int
    end: int
    confidence: float  # The mean posterior of its phone.
    fit: float  # Its mean log-likelihood, less that of the best state at each frame.


class Gap(NamedTuple):
    """Words that were never read, and the unknown speech that stands in their place."""

    positions: slice
    segments: slice
    frames: slice


def read_segments(path: BestPath, labels: list[Label], heard: FrameScores) -> list[Segment]:
    frames, states = heard.likelihoods.shape
    starts = np.flatnonzero(path.labels != CONTINUES)
    ends = np.append(starts[1:], frames)
    # A lenient column stands for its own state. The two columns after those fall on silence.
    path_states = path.columns % states
    times = np.arange(frames)
    confidences, fits = (
        (np.add.reduceat(values, starts) / (ends - starts)).tolist()
        for values in (
            heard.posteriors[times, path_states // STATES_PER_PHONE],
            heard.likelihoods[times, path_states] - heard.best,
        )
    )
    opened = [labels[number] for number in path.labels[starts].tolist()]
    return list(map(Segment, opened, starts.tolist(), ends.tolist(), confidences, fits))


def group_attempts(segments: list[Segment]) -> list[list[Segment]]:
    """The segments of each word, part of a word, or stretch of unknown speech."""
    attempts: list[list[Segment]] = []
    for segment in segments:
        if segment.label.sound in ("pause", "hub"):
            continue
        if segment.label.opens:
            attempts.append([])
        attempts[-1].append(segment)
    return attempts


def find_noises(segments: list[Segment], heard: FrameScores) -> list[Segment]:
    """Unknown speech in which no phone is ever clear is a cough, a click or a breath."""
    unknown = (segment for segment in segments if segment.label.sound == "insertion")
    clarities = ((s, heard.posteriors[s.start : s.end, 1:].max(axis=1)) for s in unknown)
    return [s for s, clarity in clarities if np.percentile(clarity, 80) < _CLEAR_PHONE]


def drop_squeezed(segments: list[Segment]) -> list[Segment]:
    """Leaves out each word that has next to no time and fits none of it: it was never said.

    A tolerant search would rather squeeze such a word between its neighbours than skip it.
    """
    squeezed = {
        segment.start
        for own in group_attempts(segments)
        if own[0].label.sound == "word"
        and len(own) >= _SQUEEZED_PHONES
        and own[-1].end - own[0].start <= _SQUEEZED_PHONE_FRAMES * len(own)
        and fmean(segment.fit for segment in own) < -_SQUEEZED_MISFIT
        for segment in own
    }
    return [segment for segment in segments if segment.start not in squeezed]


def find_gaps(segments: list[Segment], prompt: Prompt) -> Iterator[Gap]:
    whole = [(i, s.label.position or 0) for i, s in enumerate(segments) if s.label.is_whole_word]
    read = {position for _, position in whole}
    marks = [(-1, -1), *whole, (len(segments), len(prompt))]
    for (before, previous), (after, following) in zip(marks, marks[1:], strict=False):
        missing = range(previous + 1, following)
        unknown = [i for i in range(before + 1, after) if segments[i].label.sound == "insertion"]
        if missing and unknown and read.isdisjoint(missing):
            phones = sum(len(prompt[position].pronunciations[0]) for position in missing)
            if (
                sum(segments[i].end - segments[i].start for i in unknown)
                >= _FAST_PHONE_FRAMES * phones
            ):
                read.update(missing)
                yield Gap(
                    slice(missing.start, missing.stop),
                    slice(unknown[0], unknown[-1] + 1),
                    slice(segments[unknown[0]].start, segments[unknown[-1]].end),
                )


def fill_gap(segments: list[Segment], gap: Gap, forced: list[Segment]) -> list[Segment]:
    """Puts the gap's own forced alignment in its place, as substitutions."""

    def moved(segment: Segment) -> Segment:
        label, shift = segment.label, gap.frames.start
        if label.position is not None:
            label = label._replace(
                sound="substitution", position=label.position + gap.positions.start
            )
        return replace(segment, label=label, start=segment.start + shift, end=segment.end + shift)

    if not forced:
        return segments
    return [*segments[: gap.segments.start], *map(moved, forced), *segments[gap.segments.stop :]]
