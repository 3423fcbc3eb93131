"""One pass of the CNN over a sitting, boiled down to what the later stages need."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.classifier.cnn import DETECTOR_LAYERS, UNITS, PhoneCnn
from clairvoix.features.stream import UNLABELLED
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Reading

NEURONS = len(DETECTOR_LAYERS) * UNITS
BLOCK_FRAMES = 100
_MEDIAN_FRAMES = 2000  # Per class. More would cost memory and leave the medians where they are.


@dataclass(frozen=True)
class PhoneMedians:
    medians: np.ndarray  # Classes by neurons, unscaled; NaN for a class that was not produced.
    tokens: np.ndarray  # How many times each class was produced.


@dataclass(frozen=True)
class UtteranceEvidence:
    blocks: np.ndarray  # Per second of speech, the mean of each neuron, then of each logit.
    posteriors: np.ndarray  # Per kept phone, in time order, the mean posterior of each phone.
    log_posteriors: np.ndarray  # Likewise, the mean of their logarithms.


@dataclass(frozen=True)
class SittingEvidence:
    phones: PhoneMedians
    confusions: np.ndarray  # Frames, by aligned class and predicted class; silence is last.


def phone_labels(reading: Reading, language: Language) -> np.ndarray:
    """Each frame's phone within the kept words, and `UNLABELLED` outside them."""
    labels = np.full(reading.frames, UNLABELLED, dtype=np.int16)
    for word in itertools.chain.from_iterable(reading.scored_attempts):
        for phone in word.phones:
            labels[phone.frames] = language.phone_ids[phone.phone]
    return labels


def class_labels(labels: np.ndarray, language: Language) -> np.ndarray:
    return np.array([*language.class_ids, UNLABELLED])[labels]


def count_confusions(classes: np.ndarray, logits: np.ndarray, language: Language) -> np.ndarray:
    count = len(language.classes)
    predicted = np.array([count, *language.class_ids[1:]])[logits.argmax(axis=1)]
    cells = (classes * (count + 1) + predicted)[classes != UNLABELLED]
    return np.bincount(cells, minlength=count * (count + 1)).reshape(count, count + 1)


def balanced_accuracy(confusions: np.ndarray) -> float | None:
    """The mean recall of the classes produced. A frame taken for silence counts as wrong."""
    totals = confusions.sum(axis=1)
    produced = totals > 0
    return (
        float(np.mean(confusions.diagonal()[produced] / totals[produced])) if totals.any() else None
    )


def class_medians(activations: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    medians = np.full((count, activations.shape[1]), np.nan, dtype=np.float32)
    for number in np.unique(classes):
        # Sorting rows is vectorised, and several times faster than np.median's selection.
        ordered = activations[classes == number].T.astype(np.float32, order="C")
        ordered.sort(axis=1)
        frames = ordered.shape[1]
        medians[number] = (ordered[:, (frames - 1) // 2] + ordered[:, frames // 2]) / 2
    return medians


class Listener:
    """Runs the CNN once over a sitting's readings, and sums up any subset of them."""

    def __init__(
        self,
        cnn: PhoneCnn,
        language: Language,
        log_mels: Sequence[np.ndarray],
        readings: Sequence[Reading],
    ) -> None:
        self._language = language
        self._readings = readings
        self._confusions: list[np.ndarray] = []
        self._samples: list[tuple[np.ndarray, np.ndarray]] = []
        classes = [class_labels(phone_labels(reading, language), language) for reading in readings]
        ends = np.cumsum([len(own) for own in classes], dtype=int)
        sampled = np.split(_sample(np.concatenate([np.empty(0, int), *classes])), ends)[:-1]
        self.utterances = [
            self._listen(cnn, *parts)
            for parts in zip(log_mels, readings, classes, sampled, strict=True)
        ]

    def summarise(self, chosen: Sequence[int]) -> SittingEvidence:
        count = len(self._language.classes)
        tokens = np.zeros(count, dtype=np.int64)
        confusions = np.zeros((count, count + 1), dtype=np.int64)
        for index in chosen:
            confusions += self._confusions[index]
            for word in self._readings[index].kept:
                for phone in word.phones:
                    tokens[self._language.class_ids[self._language.phone_ids[phone.phone]]] += 1
        nothing = (np.empty((0, NEURONS), np.float32), np.empty(0, np.int64))
        samples = [nothing, *(self._samples[index] for index in chosen)]
        activations, classes = map(np.concatenate, zip(*samples, strict=True))
        medians = class_medians(activations, classes, count)
        tokens[np.isnan(medians[:, 0])] = 0
        return SittingEvidence(PhoneMedians(medians, tokens), confusions)

    def _listen(
        self,
        cnn: PhoneCnn,
        log_mel: np.ndarray,
        reading: Reading,
        classes: np.ndarray,
        sampled: np.ndarray,
    ) -> UtteranceEvidence:
        speech = reading.speech_mask
        frames = np.flatnonzero(speech | (classes != UNLABELLED))
        logits = np.zeros((reading.frames, len(self._language.phones)), dtype=np.float32)
        # Blocks are as near to a second as makes them equal: a short last one would count double.
        spoken = int(speech.sum())
        count = max(round(spoken / BLOCK_FRAMES), min(spoken, 1))
        block_of = np.where(speech, (np.cumsum(speech) - 1) * count // max(spoken, 1), -1)
        sums = np.zeros((count, NEURONS + logits.shape[1]), dtype=np.float32)
        sample = [np.empty((0, NEURONS), np.float32)]
        for chunk, chunk_logits, hidden in cnn.respond(log_mel, frames):
            logits[frames[chunk]] = chunk_logits
            sample.append(hidden[sampled[frames[chunk]]])
            blocks = block_of[frames[chunk]]
            present = np.unique(blocks[blocks >= 0])
            members = (blocks == present[:, None]).astype(np.float32)
            sums[present] += np.hstack([members @ hidden, members @ chunk_logits])
        self._samples.append((np.concatenate(sample), classes[sampled]))
        self._confusions.append(count_confusions(classes, logits, self._language))
        sizes = np.bincount(block_of[speech], minlength=count)[:, None]
        return UtteranceEvidence((sums / sizes).astype(np.float32), *_phone_means(logits, reading))


def _sample(classes: np.ndarray) -> np.ndarray:
    """Which frames enter the medians: all of a class, or evenly spaced ones if it has too many."""
    sampled = np.zeros(len(classes), dtype=bool)
    for number in np.unique(classes[classes != UNLABELLED]):
        frames = np.flatnonzero(classes == number)
        sampled[frames[:: 1 + len(frames) // _MEDIAN_FRAMES]] = True
    return sampled


def _phone_means(logits: np.ndarray, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_posteriors = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    stretches = [
        np.concatenate([log_posteriors[phone.frames] for phone in tries])
        for attempts in reading.scored_attempts
        for tries in zip(*(word.phones for word in attempts), strict=True)
    ]
    shape = (len(stretches), logits.shape[1])
    return (
        np.array([np.exp(stretch).mean(axis=0) for stretch in stretches], np.float32).reshape(
            shape
        ),
        np.array([stretch.mean(axis=0) for stretch in stretches], np.float32).reshape(shape),
    )
