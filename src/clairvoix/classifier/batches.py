"""Endless training batches, whose frames are drawn by their phone's chance."""

from collections.abc import Iterator, Sequence

import numpy as np

from clairvoix.classifier.cnn import CONTEXT
from clairvoix.classifier.network import Classifier
from clairvoix.config import ClassifierConfig
from clairvoix.features.stream import UNLABELLED, LabelledFrames, cut_stretches, training_pools

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # Stretches, windows, targets.


def cnn_batches(
    examples: Sequence[LabelledFrames],
    chances: np.ndarray,
    config: ClassifierConfig,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    """Several frames to a stretch, so that they share convolutions.

    A stretch is drawn by the sum of its frames' chances, then its frames by their share of that
    sum, which leaves each frame its own chance overall.
    """
    length = config.stretch_frames
    per_stretch = max(1, length // 2)
    stretches = max(1, config.batch_size // per_stretch)
    for inputs, labels in training_pools(examples, config.augment, CONTEXT, True, rng):
        weights = np.where(labels == UNLABELLED, 0.0, chances[labels])
        totals = np.convolve(weights[CONTEXT:-CONTEXT], np.ones(length), mode="valid")
        shape = (max(1, len(labels) // (4 * config.batch_size)), stretches)
        for starts in CONTEXT + rng.choice(len(totals), shape, p=totals / totals.sum()):
            batch, targets = cut_stretches(inputs, labels, starts, length, CONTEXT)
            running = weights[starts[:, None] + np.arange(length)].cumsum(axis=1)
            marks = (np.arange(per_stretch) + rng.random((stretches, 1))) / per_stretch
            windows = (running[:, None, :] <= (marks * running[:, -1:])[:, :, None]).sum(axis=2)
            yield batch, windows, np.take_along_axis(targets, windows, axis=1).ravel()


def encoder_batches(
    head: Classifier,
    examples: Sequence[LabelledFrames],
    chances: np.ndarray,
    size: int,
    rng: np.random.Generator,
) -> Iterator[Batch]:
    """Single states. They are cached, so they cannot be augmented."""
    labels = np.concatenate([example.labels for example in examples]).astype(np.int64)
    firsts = np.cumsum([0, *(len(example.features) for example in examples)])
    rows = np.concatenate(
        [
            first + head.row_of(np.arange(len(example.labels)), len(example.features))
            for example, first in zip(examples, firsts, strict=False)
        ]
    )
    states = np.concatenate([example.features for example in examples])
    weights = np.where(labels == UNLABELLED, 0.0, chances[labels])
    while True:
        for drawn in rng.choice(len(labels), (200, size), p=weights / weights.sum()):
            yield head.rows(states[rows[drawn]])[None], np.arange(size)[None], labels[drawn]
