"""Tells a speaker whose sounds differ throughout from a fluent one who slips now and then."""

import itertools
from statistics import fmean, median

import numpy as np

from clairvoix.alignment.segments import Segment, group_attempts
from clairvoix.config import SearchConfig

WORST_MISFIT = 8.0
_WORD_FRAMES = 30
_FREE_STUMBLES = 2  # Even a short reading may hold talk before it and a wrong word.


def measure_accent(segments: list[Segment], prompt_words: int, config: SearchConfig) -> float:
    """From 0, for a native's sounds, to 1, for a strong accent or a disorder."""
    # A wrong word moves the mean misfit, but only an accent moves the median.
    misfit = median(word_misfits(segments, prompt_words))
    # A disorder of a few sounds leaves the median too, but breaks word after word.
    unknown = (
        own[0].label.sound in ("substitution", "insertion") for own in group_attempts(segments)
    )
    stumbles = sum(is_unknown for is_unknown, _ in itertools.groupby(unknown))
    return max(
        float(np.interp(misfit, config.accent_misfit, (0, 1))),
        float(
            np.interp((stumbles - _FREE_STUMBLES) / prompt_words, config.accent_stumbles, (0, 1))
        ),
    )


def word_misfits(segments: list[Segment], prompt_words: int) -> list[float]:
    """How badly each word's phones fit, from 0 up.

    Where words are unread and there is unknown speech, it may be those words, so they count as
    the worst fits. Else a search that lost its way would be judged on the words that it found.
    """
    words = [own for own in group_attempts(segments) if own[0].label.is_whole_word]
    misfits = [min(-fmean(segment.fit for segment in own), WORST_MISFIT) for own in words]
    unread = prompt_words - len({own[0].label.position for own in words})
    unknown = sum(s.end - s.start for s in segments if s.label.sound == "insertion")
    return misfits + [WORST_MISFIT] * min(unread, unknown // _WORD_FRAMES) or [WORST_MISFIT]
