"""The aligner's acoustic model: a small time-delay network over HMM states."""

import numpy as np
import torch
from torch import nn

from clairvoix.alignment.topology import STATES_PER_PHONE
from clairvoix.features.mel import BANDS
from clairvoix.features.normalise import normalise_locally, pad_edges
from clairvoix.networks import device_of, mixed_precision

_FIRST_TAPS = 5
_DILATIONS = (1, 3, 6)
CONTEXT = _FIRST_TAPS // 2 + sum(_DILATIONS)
# In bfloat16 torch compiles new code for each new size of input, so chunks come in few sizes.
_CHUNK_FRAMES, _CHUNK_STEP = 1024, 64
# Without it, words take in the faint frames at their edges, which listeners hear as silence.
_SILENCE_BOOST = 2.5


class AlignerNetwork(nn.Module):
    log_priors: torch.Tensor

    def __init__(self, states: int, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(_FIRST_TAPS * BANDS, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in _DILATIONS)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in _DILATIONS)
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, states))
        self.register_buffer("log_priors", torch.zeros(states))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """Logits for all but the `CONTEXT` frames at each end of a batch of stretches."""
        hidden = self.first(_splice(inputs, _FIRST_TAPS, 1)).relu()
        for norm, layer, dilation in zip(self.norms, self.layers, _DILATIONS, strict=True):
            change = layer(_splice(norm(hidden), 3, dilation)).relu()
            hidden = hidden[:, dilation:-dilation] + change
        logits: torch.Tensor = self.output(hidden)
        return logits

    @torch.inference_mode()
    def log_posteriors(self, log_mel: np.ndarray) -> np.ndarray:
        """Each recording goes through alone: in a batch, its rounding would depend on the rest."""
        spare = -len(log_mel) % _CHUNK_STEP
        inputs = torch.from_numpy(pad_edges(normalise_locally(log_mel), CONTEXT))
        inputs = nn.functional.pad(inputs, (0, 0, 0, spare)).to(device_of(self))
        posteriors = np.empty((len(log_mel) + spare, len(self.log_priors)), dtype=np.float32)
        for first in range(0, len(log_mel), _CHUNK_FRAMES):
            with mixed_precision(inputs.device):
                logits = self(inputs[None, first : first + _CHUNK_FRAMES + 2 * CONTEXT])[0]
            posteriors[first : first + _CHUNK_FRAMES] = logits.float().log_softmax(1).cpu().numpy()
        return posteriors[: len(log_mel)]

    def likelihoods(self, log_posteriors: np.ndarray) -> np.ndarray:
        """Log-likelihoods up to a constant per frame, by Bayes' rule."""
        divisors = self.log_priors.cpu().numpy().copy()
        divisors[:STATES_PER_PHONE] -= _SILENCE_BOOST
        return log_posteriors - divisors


def _splice(frames: torch.Tensor, taps: int, dilation: int) -> torch.Tensor:
    # One matrix product over spliced frames is faster on a CPU than the same convolution.
    length = frames.shape[1] - (taps - 1) * dilation
    return torch.cat([frames[:, tap * dilation :][:, :length] for tap in range(taps)], dim=2)
