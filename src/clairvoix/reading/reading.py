"""What was said, word by word, read off an alignment."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

from clairvoix.alignment.aligner import Alignment
from clairvoix.alignment.segments import Segment, group_attempts
from clairvoix.features.mel import FRAME_RATE
from clairvoix.features.normalise import active_frames, frame_power
from clairvoix.lang.prompt import Prompt

Miscue = Literal["repetition", "truncation", "substitution", "insertion"]
Keep = Literal["last", "best", "mean"]
_MIN_EVENT_FRAMES = 8


@dataclass
class Phone:
    phone: str
    start: float
    end: float
    confidence: float
    fit: float = 0.0
    score: float | None = None
    heard: str | None = None  # What a poor phone sounded more like; "sil" if it was left out.
    changed: list[str] | None = None  # The features that this alters, as they were heard.

    @property
    def frames(self) -> slice:
        return slice(round(self.start * FRAME_RATE), round(self.end * FRAME_RATE))


@dataclass
class Word:
    word: str | None
    position: int | None
    start: float
    end: float
    miscue: Miscue | None
    kept: bool
    confidence: float | None
    phones: list[Phone]
    score: float | None = None
    aspects: dict[str, float] | None = None  # Further scores, such as for its stress.


@dataclass
class SkippedPhone:
    phone: str
    score: float | None = None


@dataclass
class SkippedWord:
    word: str
    position: int
    phones: list[SkippedPhone]
    score: float | None = None
    aspects: dict[str, float] | None = None


@dataclass(frozen=True)
class Event:
    """A breath, a cough or a noise: something loud that is not speech."""

    kind: Literal["noise"]
    start: float
    end: float


@dataclass
class Reading:
    frames: int
    speech: list[tuple[int, int]]  # The spans of frames that sound like speech.
    words: list[Word]
    skipped: list[SkippedWord]
    events: list[Event]
    averaged: bool = False  # Whether a kept word is scored together with its other attempts.

    @property
    def kept(self) -> list[Word]:
        return [word for word in self.words if word.kept]

    @property
    def by_position(self) -> list[Word | SkippedWord]:
        """The prompt's words in order, each as it was kept or skipped."""
        entries: list[Word | SkippedWord] = [*self.kept, *self.skipped]
        return sorted(entries, key=lambda entry: entry.position or 0)

    @property
    def scored_attempts(self) -> list[list[Word]]:
        """For each kept word, the attempts that its scores come from."""
        if not self.averaged:
            return [[word] for word in self.kept]
        alike: dict[object, list[Word]] = {}
        keys = [(word.position, *(p.phone for p in word.phones)) for word in self.words]
        for key, word in zip(keys, self.words, strict=True):
            if word.kept or word.miscue in (None, "repetition"):
                alike.setdefault(key, []).append(word)
        return [alike[key] for key, word in zip(keys, self.words, strict=True) if word.kept]

    @property
    def speech_mask(self) -> np.ndarray:
        mask = np.zeros(self.frames, dtype=bool)
        for start, end in self.speech:
            mask[start:end] = True
        return mask


def make_reading(
    alignment: Alignment, prompt: Prompt, log_mel: np.ndarray, keep: Keep = "last"
) -> Reading:
    words = [_word(segments, prompt) for segments in group_attempts(alignment.segments)]
    kept = _mark_attempts(words, keep)
    skipped = [
        SkippedWord(entry.word, position, [SkippedPhone(p) for p in entry.pronunciations[0]])
        for position, entry in enumerate(prompt)
        if position not in kept
    ]
    events = _events(words, alignment.speech, log_mel)
    return Reading(len(log_mel), spans(alignment.speech), words, skipped, events, keep == "mean")


def spans(mask: np.ndarray) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _word(segments: list[Segment], prompt: Prompt) -> Word:
    sound, position, *_ = segments[0].label
    phones = [
        Phone(
            s.label.phone,
            s.start / FRAME_RATE,
            s.end / FRAME_RATE,
            round(s.confidence, 3),
            round(s.fit, 2),
        )
        for s in segments
        if s.label.phone
    ]
    return Word(
        word=None if position is None else prompt[position].word,
        position=position,
        start=segments[0].start / FRAME_RATE,
        end=segments[-1].end / FRAME_RATE,
        miscue=sound if sound in ("truncation", "substitution", "insertion") else None,
        kept=False,
        confidence=round(fmean(phone.confidence for phone in phones), 3) if phones else None,
        phones=phones,
    )


def _mark_attempts(words: list[Word], keep: Keep) -> set[int]:
    """Keeps one whole attempt per position and names the repetitions. Returns those positions."""
    attempts: dict[int, list[Word]] = {}
    for word in words:
        if word.position is not None and word.miscue != "truncation":
            attempts.setdefault(word.position, []).append(word)
    for whole in attempts.values():
        candidates = [word for word in whole if word.miscue is None] or whole
        best = max(candidates, key=lambda word: word.confidence or 0.0)
        (best if keep == "best" else candidates[-1]).kept = True
        for word in whole[1:]:  # A word that is misread again must not pass for a correct one.
            word.miscue = word.miscue or "repetition"
    return set(attempts)


def _events(words: list[Word], speech: np.ndarray, log_mel: np.ndarray) -> list[Event]:
    if not speech.any():
        return []
    loud = active_frames(frame_power(log_mel)) & ~speech
    for word in words:
        loud[round(word.start * FRAME_RATE) : round(word.end * FRAME_RATE)] = False
    return [
        Event("noise", start / FRAME_RATE, end / FRAME_RATE)
        for start, end in spans(loud)
        if end - start >= _MIN_EVENT_FRAMES
    ]
