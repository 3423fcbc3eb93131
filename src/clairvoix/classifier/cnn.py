"""The thesis's phoneme CNN: two convolutions on 11 frames, under the fully connected layers."""

import numpy as np
import torch
from torch import nn

from clairvoix.classifier.network import Classifier
from clairvoix.config import ClassifierConfig
from clairvoix.features.normalise import normalise, pad_edges

CONTEXT = 5
_ROWS, _ROW_VALUES = 7, 17 * 64  # What the convolutions leave of 11 frames by 120 values.


class PhoneCnn(Classifier):
    """Pooling is over frequency alone, so neighbouring windows share their convolutions.

    With `fc1_rank`, FC1's weights are a product of two factors, and the first is shared too.
    Nothing lies between the factors: multiplied out, they are an ordinary FC1.
    """

    context = CONTEXT

    def __init__(self, phones: int, config: ClassifierConfig) -> None:
        rank = config.fc1_rank
        super().__init__(_ROWS * (rank or _ROW_VALUES), phones)
        self.conv1 = nn.Conv2d(1, 32, (3, 5))
        self.conv2 = nn.Conv2d(32, 64, (3, 5))
        self.fc1_factor = nn.Linear(_ROW_VALUES, rank, bias=False) if rank else nn.Identity()

    def rows(self, features: np.ndarray) -> np.ndarray:
        return pad_edges(normalise(features, derivatives=True), CONTEXT)

    def gather(self, stretches: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
        # Channels last is the layout that the CPU's convolution and pooling are fast in.
        maps = stretches[..., None].permute(0, 3, 1, 2)
        maps = _pool(self.conv1(maps), 3).relu()
        maps = _pool(self.conv2(maps), 2).relu()
        rows = self.fc1_factor(maps.permute(0, 2, 3, 1).flatten(2))
        firsts = windows + rows.shape[1] * torch.arange(len(rows), device=rows.device)[:, None]
        wanted = firsts.reshape(-1, 1) + torch.arange(_ROWS, device=rows.device)
        return rows.flatten(0, 1).index_select(0, wanted.flatten()).view(len(wanted), -1)


def _pool(maps: torch.Tensor, size: int) -> torch.Tensor:
    if maps.requires_grad:
        return nn.functional.max_pool2d(maps, (1, size))
    # The library's pooling also records where each maximum lay, which only training needs.
    width = maps.shape[3] // size * size
    pooled = maps[..., :width:size]
    for offset in range(1, size):
        pooled = torch.maximum(pooled, maps[..., offset:width:size])
    return pooled
