"""An endless supply of augmented, normalised training frames."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.config import AugmentConfig
from clairvoix.features.normalise import normalise, pad_edges

UNLABELLED = -1
# Pieces as short as a read sentence, so that the normalisation is as unsteady as in use.
_PIECE_FRAMES = (200, 700)
_POOL_FRAMES = 150_000


@dataclass(frozen=True)
class LabelledFrames:
    features: np.ndarray
    labels: np.ndarray


def training_pools(
    examples: Sequence[LabelledFrames],
    config: AugmentConfig | None,
    context: int,
    derivatives: bool,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Inputs and labels of many pieces laid end to end, with `context` frames around each."""
    from clairvoix.features.augment import augment  # It needs SciPy, which is slow to import.

    inputs, labels, frames = [], [], 0
    while True:
        pieces = [piece for example in examples for piece in _pieces(example, rng)]
        for index in rng.permutation(len(pieces)):
            log_mel, targets = pieces[index].features, pieces[index].labels
            if config:
                log_mel, targets = augment(log_mel, targets, config, rng)
            inputs.append(pad_edges(normalise(log_mel, derivatives), context))
            labels.append(np.pad(targets, context, constant_values=UNLABELLED))
            frames += len(targets)
            if frames >= _POOL_FRAMES:
                yield np.concatenate(inputs), np.concatenate(labels)
                inputs, labels, frames = [], [], 0


def cut_stretches(
    inputs: np.ndarray, labels: np.ndarray, starts: np.ndarray, length: int, context: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each start, `length` labels, and their inputs with the context on both sides."""
    rows = starts[:, None] + np.arange(-context, length + context)
    return inputs[rows], labels[rows[:, context : context + length]].astype(np.int64)


def stretch_starts(frames: int, length: int, context: int, rng: np.random.Generator) -> np.ndarray:
    """The starts of stretches that tile a pool, shuffled."""
    return rng.permutation(np.arange(context, frames - length - context + 1, length))


def _pieces(example: LabelledFrames, rng: np.random.Generator) -> Iterator[LabelledFrames]:
    count = max(1, round(len(example.labels) / rng.uniform(*_PIECE_FRAMES)))
    edges = np.linspace(0, len(example.labels), count + 1).astype(int)
    for start, end in zip(edges[:-1], edges[1:], strict=True):
        yield LabelledFrames(example.features[start:end], example.labels[start:end])
