"""The class selectivity index of Rafegas and others (2020), as the thesis adapts it."""

import numpy as np
import torch

_TOP_FRAMES, _STRONG_SHARE = 100, 0.7
_NEURONS_AT_ONCE = 128


def class_selectivity(activations: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """Per neuron: 1 if its 100 strongest frames are of one class, 0 if they are of all `count`.

    NaN unless all of those frames pass 70% of its maximum. `activations` is frames by neurons.
    """
    indices = np.full(activations.shape[1], np.nan)
    for first in range(0, len(indices) if len(classes) >= _TOP_FRAMES else 0, _NEURONS_AT_ONCE):
        block = torch.from_numpy(activations[:, first : first + _NEURONS_AT_ONCE])
        values, frames = (own.numpy() for own in block.T.float().contiguous().topk(_TOP_FRAMES))
        for neuron in np.flatnonzero(values[:, -1] > _STRONG_SHARE * values[:, 0]):
            indices[first + neuron] = (count - len(set(classes[frames[neuron]]))) / (count - 1)
    return indices
