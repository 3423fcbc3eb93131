"""Tells words that were read again from other talk that a tolerant search has forced onto them."""

from collections import Counter
from collections.abc import Container, Iterator
from statistics import fmean

from clairvoix.alignment.graph import Label
from clairvoix.alignment.segments import Segment, group_attempts

Attempt = list[Segment]
_WORSE_BY = 1.5  # In misfit. Two readings by one speaker differ by less.
_AS_GOOD = 0.75
_TALK = Label("insertion", None, None, True)


def mark_other_talk(segments: list[Segment]) -> list[Segment]:
    """Attempts at words that are better explained as other talk become insertions.

    Left as repetitions, talk after a reading would be kept and scored in the reading's place.
    Every position keeps an attempt, so no word is lost.
    """
    words = [attempt for attempt in group_attempts(segments) if attempt[0].label.is_whole_word]
    talk = {segment.start for word in _after_the_end(words) for segment in word}
    words = [word for word in words if word[0].start not in talk]
    talk |= {segment.start for word in _far_worse(words) for segment in word}
    marked: list[Segment] = []
    for segment in segments:
        if segment.start not in talk and segment.label.sound != "insertion":
            marked.append(segment)
        elif marked and marked[-1].label == _TALK and marked[-1].end == segment.start:
            marked[-1] = Segment(_TALK, marked[-1].start, segment.end, 0.0, 0.0)
        else:
            marked.append(Segment(_TALK, segment.start, segment.end, 0.0, 0.0))
    return marked


def _after_the_end(words: list[Attempt]) -> Iterator[Attempt]:
    """A reader who has reached the end and goes back reads on to the end, and reads no worse."""
    positions = [_position(word) for word in words]
    end = 1 + positions.index(max(positions)) if words else 0
    best = _best(words[:end])
    for run in _runs(words[end:], best):
        margin = _AS_GOOD if _position(run[-1]) == max(positions) else -_WORSE_BY
        if _worse_by(run, best) > margin:
            yield from run


def _far_worse(words: list[Attempt]) -> Iterator[Attempt]:
    best, counts = _best(words), Counter(map(_position, words))
    for run in _runs(words, {position for position, count in counts.items() if count > 1}):
        if _worse_by(run, best) > _WORSE_BY:
            yield from (word for word in run if word is not best[_position(word)])


def _runs(words: list[Attempt], positions: Container[int]) -> list[list[Attempt]]:
    """Stretches of consecutive prompt words, within the given positions."""
    runs: list[list[Attempt]] = []
    expected = None
    for word in words:
        position = _position(word)
        if position in positions:
            if position != expected:
                runs.append([])
            runs[-1].append(word)
        expected = position + 1 if position in positions else None
    return runs


def _best(words: list[Attempt]) -> dict[int, Attempt]:
    return {_position(word): word for word in sorted(words, key=_misfit, reverse=True)}


def _worse_by(run: list[Attempt], best: dict[int, Attempt]) -> float:
    others = [segment for word in run for segment in best[_position(word)]]
    return _misfit([segment for word in run for segment in word]) - _misfit(others)


def _position(word: Attempt) -> int:
    return word[0].label.position or 0


def _misfit(segments: list[Segment]) -> float:
    return -fmean(segment.fit for segment in segments)
