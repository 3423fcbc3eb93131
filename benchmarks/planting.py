"""Plants one known miscue in a clean reading, by editing its prompt or splicing its signal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clairvoix.reading.reading import Reading, Word

MIN_PHONES = 3  # Of a word that is skipped, repeated, replaced or inserted.
MIN_WORDS = 12


@dataclass(frozen=True)
class Planted:
    signal: np.ndarray
    words: list[str]
    found: Callable[[Reading], bool]


@dataclass
class Planter:
    signal: np.ndarray
    rate: int  # Rows of the signal per second.
    words: list[Word]  # Forced alignment of the clean reading.
    vocabulary: list[str]
    rng: np.random.Generator

    @property
    def text(self) -> list[str]:
        return [word.word or "" for word in self.words]

    def skip(self) -> Planted:
        at = self._place()
        words = self.text[:at] + self._other_words(1) + self.text[at:]
        return Planted(self.signal, words, lambda reading: at in _skipped(reading))

    def line_skip(self) -> Planted:
        at, count = self._place(), int(self.rng.integers(6, 13))
        words = self.text[:at] + self._other_words(count) + self.text[at:]
        line = set(range(at, at + count))
        return Planted(self.signal, words, lambda r: len(line & _skipped(r)) >= 0.8 * count)

    def early_end(self) -> Planted:
        unread = set(range(len(self.words), len(self.words) + 5))
        words = self.text + self._other_words(len(unread))
        return Planted(self.signal, words, lambda reading: unread <= _skipped(reading))

    def substitution(self) -> Planted:
        at = self._place()
        words = self.text[:at] + self._other_words(1) + self.text[at + 1 :]
        return Planted(self.signal, words, lambda r: at in _positions(r, "substitution"))

    def insertion(self) -> Planted:
        at = self._place()
        return self._unprompted(at, at + 1)

    def talk_before(self) -> Planted:
        return self._unprompted(0, 5)

    def talk_after(self) -> Planted:
        return self._unprompted(len(self.words) - 5, len(self.words))

    def repetition(self) -> Planted:
        at = self._place()
        signal = self._said_twice(self.words[at].start, self.words[at].end)
        return Planted(signal, self.text, lambda r: at in _positions(r, "repetition"))

    def restart(self) -> Planted:
        at, count = self._place(), int(self.rng.integers(2, 7))
        again = set(range(at, min(at + count, len(self.words))))
        signal = self._said_twice(self.words[at].start, self.words[max(again)].end)
        return Planted(
            signal,
            self.text,
            lambda r: len(again & _positions(r, "repetition")) >= 0.8 * len(again),
        )

    def truncation(self) -> Planted:
        at = self._place(MIN_PHONES + 1)
        phones = self.words[at].phones
        signal = self._said_twice(phones[0].start, phones[len(phones) // 2 - 1].end)
        return Planted(signal, self.text, lambda r: at in _positions(r, "truncation"))

    def _place(self, phones: int = MIN_PHONES) -> int:
        places = [i for i, word in enumerate(self.words[:-1]) if i and len(word.phones) >= phones]
        return int(self.rng.choice(places))

    def _other_words(self, count: int) -> list[str]:
        own = set(self.text)
        drawn = (self.vocabulary[i] for i in self.rng.integers(len(self.vocabulary), size=1000))
        return [word for word in drawn if word not in own][:count]

    def _unprompted(self, first: int, last: int) -> Planted:
        """Takes words out of the prompt. Insertions must cover half of the time they took."""
        spans = [(word.start, word.end) for word in self.words[first:last]]

        def found(reading: Reading) -> bool:
            covered = sum(
                max(0.0, min(end, word.end) - max(start, word.start))
                for word in reading.words
                if word.miscue == "insertion"
                for start, end in spans
            )
            return covered >= 0.5 * sum(end - start for start, end in spans)

        return Planted(self.signal, self.text[:first] + self.text[last:], found)

    def _said_twice(self, start: float, end: float) -> np.ndarray:
        """The stretch, up to 0.2 s of the recording's opening silence, and the stretch again."""
        pause = self.signal[: round(min(self.rng.uniform(0, 0.2), self.words[0].start) * self.rate)]
        first, last = round(start * self.rate), round(end * self.rate)
        return np.concatenate([self.signal[:last], pause, self.signal[first:]])


KINDS = (
    Planter.repetition,
    Planter.restart,
    Planter.skip,
    Planter.line_skip,
    Planter.truncation,
    Planter.substitution,
    Planter.insertion,
    Planter.early_end,
    Planter.talk_before,
    Planter.talk_after,
)


def _skipped(reading: Reading) -> set[int]:
    return {word.position for word in reading.skipped}


def _positions(reading: Reading, miscue: str) -> set[int | None]:
    return {word.position for word in reading.words if word.miscue == miscue}
