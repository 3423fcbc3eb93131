"""A Gaussian mixture per HMM state. From a flat start, it puts boundaries where sounds change."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.fft import dct

from clairvoix.features.normalise import normalise, with_derivatives

_CEPSTRA = 13
_VARIANCE_FLOOR = 0.02
_MIN_FRAMES = 10


def cepstra(log_mel: np.ndarray) -> torch.Tensor:
    values = with_derivatives(dct(normalise(log_mel), norm="ortho")[:, :_CEPSTRA])
    return torch.from_numpy(values)


@dataclass
class Mixtures:
    """Diagonal Gaussians, indexed by state, then component."""

    means: torch.Tensor
    variances: torch.Tensor
    log_weights: torch.Tensor
    floor: torch.Tensor

    @classmethod
    def flat(cls, frames: torch.Tensor, states: int) -> "Mixtures":
        mean, variance = frames.mean(dim=0), frames.var(dim=0)
        return cls(
            mean.repeat(states, 1, 1),
            variance.repeat(states, 1, 1),
            torch.zeros(states, 1),
            _VARIANCE_FLOOR * variance,
        )

    def likelihoods(self, frames: torch.Tensor) -> np.ndarray:
        """Frames by states. The best component stands for the sum, which is far cheaper."""
        return self._joint(frames, slice(None)).amax(dim=1).numpy()

    def update(self, frames: torch.Tensor, states: torch.Tensor) -> None:
        """One EM step, given each frame's state. A rare state keeps what it had."""
        counts = torch.bincount(states, minlength=len(self.means)).tolist()
        for state, own in enumerate(frames[states.argsort()].split(counts)):
            if len(own) < _MIN_FRAMES:
                continue
            shares = self._joint(own, slice(state, state + 1))[:, :, 0].softmax(dim=1)
            # One frame's worth of the state's own statistics steadies a starved component.
            totals = shares.sum(dim=0)[:, None] + 1
            means = (shares.T @ own + own.mean(dim=0)) / totals
            squares = (shares.T @ own**2 + (own**2).mean(dim=0)) / totals
            self.means[state] = means
            self.variances[state] = torch.maximum(squares - means**2, self.floor)
            self.log_weights[state] = (totals[:, 0] / totals.sum()).log()

    def split(self) -> None:
        """Doubles the components, nudging each pair apart."""
        nudge = 0.2 * self.variances.sqrt() * torch.randn_like(self.means)
        self.means = torch.cat([self.means + nudge, self.means - nudge], dim=1)
        self.variances = self.variances.repeat(1, 2, 1)
        self.log_weights = self.log_weights.repeat(1, 2) - float(np.log(2))

    def _joint(self, frames: torch.Tensor, states: slice) -> torch.Tensor:
        """Log joint probabilities up to a constant: frames by components by states."""
        means, variances = (
            self.means[states].transpose(0, 1),
            self.variances[states].transpose(0, 1),
        )
        weights = torch.cat([means / variances, -0.5 / variances], dim=2).flatten(0, 1)
        bias = self.log_weights[states].T - 0.5 * (means**2 / variances + variances.log()).sum(
            dim=2
        )
        joint = torch.addmm(bias.flatten(), torch.cat([frames, frames**2], dim=1), weights.T)
        return joint.view(len(frames), *bias.shape)
