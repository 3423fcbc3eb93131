"""What both classifiers share: three fully connected layers, whose neurons NCD examines."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import nn

from clairvoix.networks import device_of

UNITS = 1024
LAYERS = ("FC1", "FC2", "FC3")
DETECTOR_LAYERS = ("FC2", "FC3")
_CHUNK_FRAMES = 512
_SHAPE_STEP = 32  # Each new shape costs the CPU's library a new kernel, so lengths are rounded up.


class Classifier(nn.Module):
    """A subclass turns a recording's features into rows, and windows of rows into FC1's input."""

    context = 0  # Rows on each side of a window's centre.
    embedding_size = 0  # How many of a row's values the scorer also reads.

    def __init__(self, inputs: int, phones: int) -> None:
        super().__init__()
        self.dropout = 0.0  # Training sets it, step by step.
        self.fc1 = nn.Linear(inputs, UNITS)
        self.fc2 = nn.Linear(UNITS, UNITS)
        self.fc3 = nn.Linear(UNITS, UNITS)
        self.output = nn.Linear(UNITS, phones)

    def initialise(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("bias"):
                nn.init.zeros_(parameter)
            else:
                nn.init.kaiming_normal_(parameter, nonlinearity="linear")

    def rows(self, features: np.ndarray) -> np.ndarray:
        """Normalised, with `context` more at each end."""
        raise NotImplementedError

    def row_of(self, frames: np.ndarray, rows: int) -> np.ndarray:
        """Where each frame's window starts."""
        return frames

    def gather(self, stretches: torch.Tensor, windows: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def forward(self, stretches: torch.Tensor, windows: torch.Tensor) -> dict[str, torch.Tensor]:
        """Each layer's activations, a row per window.

        `stretches` is batch by rows by values. `windows` is batch by any number, and gives the
        row at which each window starts in its stretch.
        """
        hidden, layers = self.gather(stretches, windows), {}
        for name, layer in zip(LAYERS, (self.fc1, self.fc2, self.fc3), strict=True):
            hidden = layers[name] = layer(hidden).relu_()
            if self.training and self.dropout:
                hidden = _drop(hidden, self.dropout)
        return layers | {"logits": self.output(hidden)}

    def respond(
        self, features: np.ndarray, frames: np.ndarray, layers: Sequence[str] = DETECTOR_LAYERS
    ) -> Iterator[tuple[slice, torch.Tensor, torch.Tensor]]:
        """Chunk by chunk: a slice of `frames`, their logits, and their `layers` side by side."""
        rows, device = self.rows(features), device_of(self)
        starts = self.row_of(frames, len(rows))
        for first in range(0, len(frames), _CHUNK_FRAMES):
            chunk = slice(first, first + _CHUNK_FRAMES)
            count = len(starts[chunk])
            # Rows that no wanted window covers, such as long pauses, are not convolved.
            covered = np.unique(starts[chunk, None] + np.arange(2 * self.context + 1))
            stretch = torch.from_numpy(rows[_rounded_up(covered)]).to(device, self.fc1.weight.dtype)
            windows = torch.from_numpy(_rounded_up(np.searchsorted(covered, starts[chunk])))
            with torch.no_grad():
                outputs = self(stretch[None], windows[None].to(device))
                hidden = torch.cat([outputs[name][:count] for name in layers], dim=1)
            yield chunk, outputs["logits"][:count].float().cpu(), hidden.cpu()


def _rounded_up(indices: np.ndarray) -> np.ndarray:
    return np.concatenate([indices, np.zeros(-len(indices) % _SHAPE_STEP, indices.dtype)])


def _drop(hidden: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout from a random byte per unit: on a CPU, nn.Dropout's draws are too slow."""
    draws = torch.empty(len(hidden), UNITS // 8, dtype=torch.int64, device=hidden.device)
    threshold = round(256 * share)
    kept = draws.random_(-(2**63), None).view(torch.uint8) >= threshold
    return hidden * kept.to(hidden.dtype).mul_(256 / (256 - threshold))
