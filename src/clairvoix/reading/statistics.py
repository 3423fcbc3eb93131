"""How accurately and how fast a prompt was read."""

import itertools
from collections import Counter
from dataclasses import dataclass
from typing import get_args

import kaldialign

from clairvoix.features.mel import FRAME_RATE
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Miscue, Reading

_PAUSE_SECONDS = 0.2  # A shorter gap may be the closure of a stop.


@dataclass(frozen=True)
class Errors:
    """The edit distance from the prompt to everything that was said."""

    insertions: int
    deletions: int
    substitutions: int


@dataclass(frozen=True)
class Statistics:
    seconds: float
    reading_seconds: float  # From the first attempt at a word of the prompt to the last.
    words_correct: int
    words_correct_per_minute: float | None
    speaking_rate: float | None  # Syllables per second of reading.
    articulation_rate: float | None  # Syllables per second spent on the prompt's words.
    pauses: int
    pause_seconds: float
    miscues: dict[str, int]
    errors: Errors


def measure_reading(reading: Reading, language: Language) -> Statistics:
    attempts = [word for word in reading.words if word.position is not None]
    start, end = (attempts[0].start, attempts[-1].end) if attempts else (0.0, 0.0)
    during = [word for word in reading.words if start <= word.start < end]
    gaps = [after.start - before.end for before, after in itertools.pairwise(during)]
    pauses = [gap for gap in gaps if round(gap, 2) >= _PAUSE_SECONDS]
    syllables = sum(language.kinds[p.phone] == "vowel" for word in attempts for p in word.phones)
    correct = sum(word.miscue != "substitution" for word in reading.kept)
    counts = Counter(word.miscue for word in reading.words)
    return Statistics(
        seconds=reading.frames / FRAME_RATE,
        reading_seconds=round(end - start, 2),
        words_correct=correct,
        words_correct_per_minute=_rate(60 * correct, end - start),
        speaking_rate=_rate(syllables, end - start),
        articulation_rate=_rate(syllables, sum(word.end - word.start for word in attempts)),
        pauses=len(pauses),
        pause_seconds=round(sum(pauses, 0.0), 2),
        miscues={kind: counts[kind] for kind in get_args(Miscue)} | {"skip": len(reading.skipped)},
        errors=_errors(reading),
    )


def _errors(reading: Reading) -> Errors:
    prompt = list(range(len(reading.by_position)))
    said = [w.position if w.miscue in (None, "repetition") else -1 for w in reading.words]
    # Words read once and in order always match. Leaving out those between two others like them
    # keeps the quadratic edit distance small on a long recording.
    tally = Counter(said)
    triples = zip(said, said[1:], said[2:], strict=False)
    plain = {b for a, b, c in triples if a is not None and a >= 0 and (b, c) == (a + 1, a + 2)}
    plain = {position for position in plain if tally[position] == 1}
    counts = kaldialign.edit_distance(
        [p for p in prompt if p not in plain], [p for p in said if p not in plain]
    )
    return Errors(counts["ins"], counts["del"], counts["sub"])


def _rate(count: float, seconds: float) -> float | None:
    return round(count / seconds, 2) if seconds > 0 else None
