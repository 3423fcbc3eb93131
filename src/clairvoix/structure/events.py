"""Events, the sounds that a structure contrasts, as statistics that add up over readings."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from clairvoix.features.normalise import (
    DECIBEL,
    frame_power,
    speech_level,
    with_derivatives,
)

if TYPE_CHECKING:
    from clairvoix.lang.language import Language
    from clairvoix.lang.prompt import Prompt
    from clairvoix.reading.reading import Reading

# Per event: "tokens", and over its tokens the "sums" of mean frames and of their "squares".
Statistics = dict[str, np.ndarray]
Token = tuple[int, slice]  # One utterance of an event: the event's number, and the frames.

_FLOOR_BELOW_LEVEL = 50 * DECIBEL  # It hides how quiet the room was.
_EDGE_SHARE = 0.2


def cepstra(log_mel: np.ndarray, count: int, slopes: bool = False) -> np.ndarray:
    """Frames by mel cepstra, from c0 up, at a fixed level; with `slopes`, those come after."""
    power = frame_power(log_mel)
    level = speech_level(power)
    bands = np.log(np.exp(log_mel, dtype=float) / level + math.exp(-_FLOOR_BELOW_LEVEL))
    size = bands.shape[1]
    values = bands @ np.cos(np.pi * np.outer(np.arange(size) + 0.5, np.arange(count)) / size) / size
    return with_derivatives(values)[:, : 2 * count] if slopes else values


def phone_tokens(reading: "Reading", language: "Language") -> Iterator[Token]:
    """The events are the language's phone classes. A token's edges belong to its neighbours."""
    for word in reading.kept:
        for phone in word.phones:
            start, stop = phone.frames.start, phone.frames.stop
            edge = int(_EDGE_SHARE * (stop - start))
            number = language.class_ids[language.phone_ids[phone.phone]]
            yield number, slice(start + edge, stop - edge)


def passage_phones(prompt: "Prompt") -> list[str]:
    """The events of a passage: the phones of each word's first pronunciation, in order."""
    return [phone for word in prompt for phone in word.pronunciations[0]]


def passage_tokens(reading: "Reading", prompt: "Prompt", first: int = 0) -> Iterator[Token]:
    """The events count from `first`. A variant's phones stand for those that they line up with."""
    import kaldialign

    starts = np.cumsum([first, *(len(word.pronunciations[0]) for word in prompt)]).tolist()
    for word in reading.kept:
        position = word.position or 0
        event, said = starts[position], iter(word.phones)
        names = [phone.phone for phone in word.phones]
        for usual, own in kaldialign.align(prompt[position].pronunciations[0], names, ""):
            frames = next(said).frames if own else None
            if usual and frames:
                yield event, frames
            event += bool(usual)


def gather(frames: np.ndarray, tokens: Iterable[Token], events: int) -> Statistics:
    """Each token counts once however long it is, so that tempo and hesitation carry no weight."""
    size = frames.shape[1]
    counts, sums, squares = (np.zeros((events, *[size] * order)) for order in range(3))
    for event, span in tokens:
        if len(own := frames[span]):
            counts[event] += 1
            sums[event] += own.mean(axis=0)
            squares[event] += own.T @ own / len(own)
    return {"tokens": counts, "sums": sums, "squares": squares}


def add_statistics(parts: Iterable[Statistics]) -> Statistics:
    """The statistics of several readings together; empty if there are none."""
    total: Statistics = {}
    for part in parts:
        for name, values in part.items():
            total[name] = total.get(name, 0.0) + values
    return total


def vowel_classes(language: "Language") -> list[int]:
    return [n for n, phone in enumerate(language.classes) if language.kinds[phone] == "vowel"]
