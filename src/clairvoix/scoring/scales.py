"""Between a rating's own scale and the 0 to 1 that our networks predict."""

import numpy as np
import torch
from torch import nn

from clairvoix.config import Scale


def to_unit(values: object, scale: Scale) -> np.ndarray:
    """A missing value becomes NaN."""
    return (np.array(values, dtype=np.float32) - scale.low) / (scale.high - scale.low)


def from_unit(value: float, scale: Scale) -> float:
    return round(scale.low + min(1.0, max(0.0, float(value))) * (scale.high - scale.low), 4)


def goodness_share(values: object, scale: Scale) -> np.ndarray:
    """From 0 at the worst end of the scale to 1 at its normal end."""
    units = to_unit(values, scale)
    return units if scale.normal == "high" else 1 - units


def worst(scale: Scale) -> float:
    return scale.low if scale.normal == "high" else scale.high


def masked_error(predictions: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The mean squared error over the targets that are not NaN."""
    rated = ~targets.isnan()
    return ((predictions - targets.nan_to_num()) * rated).square().sum() / rated.sum().clamp_min(1)


class Standardiser(nn.Module):
    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("deviation", torch.ones(inputs))

    def fit(self, rows: torch.Tensor) -> None:
        self.mean.copy_(rows.mean(dim=0))
        deviation = rows.std(dim=0, unbiased=False)
        # An input that hardly varied in training must not explode when it later does.
        # One that never varied has taught the network nothing, and is ignored.
        floored = deviation.clamp_min(0.25 * float(deviation.median()) + 1e-6)
        self.deviation.copy_(floored.masked_fill(deviation < 1e-6, torch.inf))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return ((rows - self.mean) / self.deviation).clamp(-6, 6)
