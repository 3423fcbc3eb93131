"""One pass of the classifier over a sitting, boiled down to what the later stages need."""

import itertools
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from clairvoix.classifier.measures import (
    class_labels,
    class_medians,
    count_confusions,
    phone_labels,
)
from clairvoix.classifier.network import Classifier
from clairvoix.features.mel import FRAME_RATE
from clairvoix.features.normalise import frame_power, speech_level
from clairvoix.features.stream import UNLABELLED
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Reading

BLOCK_FRAMES = 100
_MIN_BLOCK_FRAMES = 20  # Less is a click or a breath, to which a regression may give any score.
_LONE_WORD_FRAMES, _COMPANY = 100, 10
_MEDIAN_FRAMES = 2000  # Per class. More would cost memory and leave the medians where they are.


@dataclass(frozen=True)
class UtteranceEvidence:
    blocks: np.ndarray  # Per second of speech, the mean of each watched neuron, then of each logit.
    block_times: np.ndarray  # Each block's start and end.
    log_posteriors: np.ndarray  # Frames by phones; silence is certain where nobody speaks.
    # Per kept phone, in time order, the means over its frames:
    phone_posteriors: np.ndarray
    phone_log_posteriors: np.ndarray
    phone_embeddings: np.ndarray  # The watched neurons, then the encoder's state, if there is one.


@dataclass(frozen=True)
class Sample:
    """Frames of kept words."""

    activations: np.ndarray  # Of the watched neurons, unscaled.
    classes: np.ndarray
    words: np.ndarray  # A number that the frames of one word share.


@dataclass(frozen=True)
class SittingEvidence:
    medians: np.ndarray  # Classes by watched neurons; NaN for a class that was not produced.
    tokens: np.ndarray  # How many times each class was produced.
    confusions: np.ndarray  # Frames, by aligned class and predicted class; silence is last.
    sample: Sample


class Listener:
    """Runs the classifier once over a sitting's readings, and sums up any subset of them."""

    def __init__(
        self,
        classifier: Classifier,
        neurons: Sequence[int],
        language: Language,
        features: Sequence[np.ndarray],
        readings: Sequence[Reading],
        accepted: Container[int],
    ) -> None:
        self._classifier, self._language, self._readings = classifier, language, readings
        self._neurons = torch.tensor(neurons, dtype=torch.long)
        self._confusions: list[np.ndarray] = []
        self._samples: list[Sample] = []
        classes = [class_labels(phone_labels(reading, language), language) for reading in readings]
        ends = np.cumsum([len(own) for own in classes], dtype=int)
        sampled = np.split(_sample(np.concatenate([np.empty(0, int), *classes])), ends)[:-1]
        inputs = (
            features if classifier.embedding_size else _lengthened(features, readings, accepted)
        )
        self.utterances = [
            self._listen(*parts) for parts in zip(inputs, readings, classes, sampled, strict=True)
        ]

    def summarise(self, chosen: Sequence[int]) -> SittingEvidence:
        count, language = len(self._language.classes), self._language
        produced, words = [], 0
        nothing = np.empty(0, np.int64)
        parts = [(np.empty((0, len(self._neurons)), np.float32), nothing, nothing)]
        for index in chosen:
            kept, own = self._readings[index].kept, self._samples[index]
            produced += [language.phone_ids[phone.phone] for word in kept for phone in word.phones]
            parts.append((own.activations, own.classes, words + own.words))
            words += len(kept)
        sample = Sample(*map(np.concatenate, zip(*parts, strict=True)))
        tokens = np.bincount(class_labels(np.array(produced, int), language), minlength=count)
        tokens[np.bincount(sample.classes, minlength=count) == 0] = 0
        medians = class_medians(sample.activations, sample.classes, count)
        return SittingEvidence(medians, tokens, self.confusions(chosen), sample)

    def confusions(self, chosen: Sequence[int]) -> np.ndarray:
        count = len(self._language.classes)
        return sum((self._confusions[n] for n in chosen), np.zeros((count, count + 1), np.int64))

    def _listen(
        self, features: np.ndarray, reading: Reading, classes: np.ndarray, sampled: np.ndarray
    ) -> UtteranceEvidence:
        speech, watched = reading.speech_mask, len(self._neurons)
        frames = np.flatnonzero(speech | (classes != UNLABELLED))
        block_of, (phone_of, word_of) = _number_blocks(speech), _number_phones(reading)
        blocks, phones = _Means(block_of), _Means(phone_of)
        log_posteriors = np.full((reading.frames, len(self._language.phones)), -20, np.float32)
        log_posteriors[:, 0] = 0
        sample = [np.empty((0, watched), np.float32)]
        rows = self._classifier.rows(features) if self._classifier.embedding_size else None
        for chunk, logits, hidden in self._classifier.respond(features, frames):
            own, logs = frames[chunk], logits.log_softmax(dim=1)
            activations = hidden.float().index_select(1, self._neurons)
            log_posteriors[own] = logs.numpy()
            sample.append(activations.numpy()[sampled[own]])
            blocks.add(own, [activations, logits])
            states = [] if rows is None else [rows[self._classifier.row_of(own, len(rows))]]
            phones.add(own, [logs.exp(), logs, activations, *map(torch.from_numpy, states)])
        self._samples.append(Sample(np.concatenate(sample), classes[sampled], word_of[sampled]))
        self._confusions.append(count_confusions(classes, log_posteriors, self._language))
        count = log_posteriors.shape[1]
        per_phone = phones.result(2 * count + watched + self._classifier.embedding_size)
        return UtteranceEvidence(
            blocks.result(watched + count),
            _block_times(block_of),
            log_posteriors,
            *np.split(per_phone, [count, 2 * count], axis=1),
        )


def _lengthened(
    log_mels: Sequence[np.ndarray], readings: Sequence[Reading], accepted: Container[int]
) -> list[np.ndarray]:
    """A lone word is followed by the sitting's others, which then share in its normalisation.

    Normalised alone, a word would lose the very sound of its one or two vowels. Only accepted
    words join it, and at its own level: one loud or faulty recording would spoil all the others.
    """
    short = [n for n, own in enumerate(readings) if 0 < own.speech_mask.sum() < _LONE_WORD_FRAMES]
    levelled = {
        n: log_mels[n].astype(np.float32) - np.log(speech_level(frame_power(log_mels[n])))
        for n in short
    }
    inputs = list(log_mels)
    for place, number in enumerate(short):
        others = (other for other in short[place + 1 :] + short[:place] if other in accepted)
        company = [number, *itertools.islice(others, _COMPANY - 1)]
        inputs[number] = np.concatenate([levelled[other] for other in company])
    return inputs


class _Means:
    """The mean row of each group of frames, gathered chunk by chunk. Group -1 is left out."""

    def __init__(self, group_of: np.ndarray) -> None:
        self._slots = torch.from_numpy(group_of + 1)
        self._sizes = np.bincount(group_of + 1, minlength=1)
        self._sums: torch.Tensor | None = None

    def add(self, frames: np.ndarray, columns: list[torch.Tensor]) -> None:
        rows = torch.cat(columns, dim=1)
        if self._sums is None:
            self._sums = torch.zeros(len(self._sizes), rows.shape[1])
        self._sums.index_add_(0, self._slots[frames], rows)

    def result(self, width: int) -> np.ndarray:
        if self._sums is None:
            return np.zeros((0, width), np.float32)
        return self._sums.numpy()[1:] / self._sizes[1:, None].astype(np.float32)


def _number_blocks(speech: np.ndarray) -> np.ndarray:
    # Blocks are as near to a second as makes them equal: a short last one would count double.
    spoken = int(speech.sum())
    count = max(round(spoken / BLOCK_FRAMES), 1)
    numbers = (np.cumsum(speech) - 1) * count // max(spoken, 1)
    return np.where(speech & (spoken >= _MIN_BLOCK_FRAMES), numbers, -1)


def _block_times(block_of: np.ndarray) -> np.ndarray:
    frames = np.flatnonzero(block_of >= 0)
    firsts = np.flatnonzero(np.diff(block_of[frames], prepend=-1))
    lasts = np.append(firsts[1:], len(frames))[: len(firsts)] - 1
    return np.column_stack([frames[firsts], frames[lasts] + 1]) / FRAME_RATE


def _number_phones(reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's kept phone and kept word, counted in time order; -1 outside them."""
    phone_of, word_of = np.full((2, reading.frames), -1)
    first = 0
    for number, attempts in enumerate(reading.scored_attempts):
        for word in attempts:
            for index, phone in enumerate(word.phones, first):
                frames = phone.frames
                phone_of[frames], word_of[frames] = index, number
        first += len(attempts[0].phones)
    return phone_of, word_of


def _sample(classes: np.ndarray) -> np.ndarray:
    """Which frames enter the medians: all of a class, or evenly spaced ones if it has too many."""
    sampled = np.zeros(len(classes), dtype=bool)
    for number in np.unique(classes[classes != UNLABELLED]):
        frames = np.flatnonzero(classes == number)
        sampled[frames[:: 1 + len(frames) // _MEDIAN_FRAMES]] = True
    return sampled
