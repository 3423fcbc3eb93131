"""Tells words that were read again from other talk that a tolerant search has forced onto them."""

from statistics import fmean

from clairvoix.alignment.graph import Label
from clairvoix.alignment.segments import Segment, group_attempts

Attempt = list[Segment]
_WORSE_BY = 1.5  # In misfit. Two readings by one speaker differ by less.
_TALK = Label("insertion", None, None, True)


def mark_other_talk(segments: list[Segment]) -> list[Segment]:
    """A run of words that all fit far better at another attempt becomes an insertion.

    Left as a repetition, talk after a reading would be kept and scored in the reading's place.
    """
    attempts = group_attempts(segments)
    rivals: dict[int | None, list[Attempt]] = {}
    for attempt in attempts:
        if attempt[0].label.is_whole_word:
            rivals.setdefault(attempt[0].label.position, []).append(attempt)
    best = {position: min(own, key=_misfit) for position, own in rivals.items()}
    talk: set[int] = set()
    for run in _runs([a for a in attempts if a[0].label.is_whole_word], rivals):
        others = [best[attempt[0].label.position] for attempt in run]
        if _misfit(sum(run, [])) - _misfit(sum(others, [])) > _WORSE_BY:
            # A position's best attempt always stays, so no word is lost.
            talk.update(s.start for a, b in zip(run, others, strict=True) if a is not b for s in a)
    marked: list[Segment] = []
    for segment in segments:
        if segment.start not in talk and segment.label.sound != "insertion":
            marked.append(segment)
        elif marked and marked[-1].label == _TALK and marked[-1].end == segment.start:
            marked[-1] = Segment(_TALK, marked[-1].start, segment.end, 0.0, 0.0)
        else:
            marked.append(Segment(_TALK, segment.start, segment.end, 0.0, 0.0))
    return marked


def _runs(words: list[Attempt], rivals: dict[int | None, list[Attempt]]) -> list[list[Attempt]]:
    """Stretches of consecutive prompt words, each of which has more than one attempt."""
    runs: list[list[Attempt]] = []
    expected = None
    for word in words:
        position = word[0].label.position or 0
        repeated = len(rivals[position]) > 1
        if repeated and position != expected:
            runs.append([])
        if repeated:
            runs[-1].append(word)
        expected = position + 1 if repeated else None
    return runs


def _misfit(segments: list[Segment]) -> float:
    return -fmean(segment.fit for segment in segments)
