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


class Calibration(nn.Module):
    """A line per rating that undoes the pull to the middle, which flatters the most impaired."""

    slope: torch.Tensor
    intercept: torch.Tensor

    def __init__(self, ratings: int) -> None:
        super().__init__()
        self.register_buffer("slope", torch.ones(ratings))
        self.register_buffer("intercept", torch.zeros(ratings))

    def fit(self, predictions: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> None:
        """Regresses each group's mean target on its mean prediction; both are rows by ratings."""
        for column in range(targets.shape[1]):
            rated = ~np.isnan(targets[:, column])
            _, members, sizes = np.unique(groups[rated], return_inverse=True, return_counts=True)
            x, y = (np.bincount(members, a[rated, column]) / sizes for a in (predictions, targets))
            if len(sizes) >= 3 and x.std() > 1e-3:
                slope = float(np.clip(np.polyfit(x, y, 1)[0], 0.5, 3))
                self.slope[column] = slope
                self.intercept[column] = float(y.mean() - slope * x.mean())

    def forward(self, predictions: torch.Tensor) -> torch.Tensor:
        return predictions * self.slope + self.intercept
