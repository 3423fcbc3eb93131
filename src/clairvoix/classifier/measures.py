"""Frame labels, and what is measured against them."""

import itertools

import numpy as np

from clairvoix.features.stream import UNLABELLED
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Reading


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
