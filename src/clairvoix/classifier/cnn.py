"""The thesis's phoneme CNN: two convolutions and three fully connected layers on 11 frames."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from clairvoix.config import ClassifierConfig
from clairvoix.features.normalise import normalise, pad_edges
from clairvoix.networks import device_of

CONTEXT = 5
UNITS = 1024
DETECTOR_LAYERS = ("FC2", "FC3")
_ROWS, _ROW_VALUES = 7, 17 * 64  # What the convolutions leave of 11 frames by 120 values.
_CHUNK_FRAMES = 512


class PhoneCnn(nn.Module):
    """Pooling is over frequency alone, so neighbouring windows share their convolutions.

    With `fc1_rank`, FC1's weights are a product of two factors, and the first is shared too.
    Nothing lies between the factors: multiplied out, they are an ordinary FC1.
    """

    def __init__(self, phones: int, config: ClassifierConfig) -> None:
        super().__init__()
        rank = config.fc1_rank
        self.dropout = 0.0  # Training sets it, step by step.
        self.conv1 = nn.Conv2d(1, 32, (3, 5))
        self.conv2 = nn.Conv2d(32, 64, (3, 5))
        self.fc1_factor = nn.Linear(_ROW_VALUES, rank, bias=False) if rank else nn.Identity()
        self.fc1 = nn.Linear(_ROWS * (rank or _ROW_VALUES), UNITS)
        self.fc2 = nn.Linear(UNITS, UNITS)
        self.fc3 = nn.Linear(UNITS, UNITS)
        self.output = nn.Linear(UNITS, phones)
        for name, parameter in self.named_parameters():
            if name.endswith("bias"):
                nn.init.zeros_(parameter)
            else:
                nn.init.kaiming_normal_(parameter, nonlinearity="linear")

    def forward(self, stretches: torch.Tensor, windows: torch.Tensor) -> dict[str, torch.Tensor]:
        """Each layer's activations, a row per window.

        `stretches` is batch by frames by 120. `windows` is batch by any number, and gives the
        frame at which each window starts in its stretch.
        """
        # Channels last is the layout that the CPU's convolution and pooling are fast in.
        maps = stretches[..., None].permute(0, 3, 1, 2)
        maps = nn.functional.max_pool2d(self.conv1(maps), (1, 3)).relu()
        maps = nn.functional.max_pool2d(self.conv2(maps), (1, 2)).relu()
        rows = self.fc1_factor(maps.permute(0, 2, 3, 1).flatten(2))
        firsts = windows + rows.shape[1] * torch.arange(len(rows), device=rows.device)[:, None]
        wanted = firsts.reshape(-1, 1) + torch.arange(_ROWS, device=rows.device)
        hidden = rows.flatten(0, 1).index_select(0, wanted.flatten()).view(len(wanted), -1)
        layers = {}
        for name, layer in (("FC1", self.fc1), ("FC2", self.fc2), ("FC3", self.fc3)):
            hidden = layers[name] = layer(hidden).relu()
            if self.training and self.dropout:
                hidden = _drop(hidden, self.dropout)
        return layers | {"logits": self.output(hidden)}

    def respond(
        self, log_mel: np.ndarray, frames: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Chunk by chunk: a slice of `frames`, their logits, and their FC2 and FC3 side by side."""
        inputs = pad_edges(normalise(log_mel, derivatives=True), CONTEXT)
        device = device_of(self)
        for first in range(0, len(frames), _CHUNK_FRAMES):
            chunk = slice(first, first + _CHUNK_FRAMES)
            # Frames that no wanted window covers, such as long pauses, are not convolved.
            covered = np.unique(frames[chunk, None] + np.arange(2 * CONTEXT + 1))
            stretch = torch.from_numpy(inputs[covered]).to(device)
            windows = torch.from_numpy(np.searchsorted(covered, frames[chunk])).to(device)
            with torch.inference_mode():
                layers = self(stretch[None], windows[None])
                hidden = torch.cat([layers[name] for name in DETECTOR_LAYERS], dim=1)
            yield chunk, layers["logits"].cpu().numpy(), hidden.cpu().numpy()


def _drop(hidden: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout from a random byte per unit: on a CPU, nn.Dropout's draws are too slow."""
    draws = torch.empty(len(hidden), UNITS // 8, dtype=torch.int64, device=hidden.device)
    threshold = round(256 * share)
    kept = draws.random_(-(2**63), None).view(torch.uint8) >= threshold
    return hidden * kept.to(hidden.dtype).mul_(256 / (256 - threshold))
