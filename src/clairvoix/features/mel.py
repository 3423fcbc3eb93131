"""40 log-mel bands. Frame t stands for the 10 ms that start at t / 100 s.

The values are those of Lhotse's Kaldi filter bank, which a test checks. Importing Lhotse for it
would double the time that a command takes to start.
"""

import functools

import numpy as np
import torch

from clairvoix.data.audio import SAMPLE_RATE

FRAME_RATE = 100
BANDS = 40
LOWEST_HZ, HIGHEST_HZ = 20.0, 7600.0
BAND_MELS = np.linspace(np.log1p(LOWEST_HZ / 700), np.log1p(HIGHEST_HZ / 700), BANDS + 2)[1:-1]
BAND_HZ = 700 * np.expm1(BAND_MELS)
_HOP = SAMPLE_RATE // FRAME_RATE
_WINDOW, _FFT_SIZE = 2 * _HOP, 512
_PRE_EMPHASIS = 0.97
_SCALE = 32768  # That of 16-bit samples, which keeps quiet recordings clear of the floor.
_FLOOR = float(np.finfo(np.float32).eps)
_CHUNK_FRAMES = 256  # Few enough to stay in the processor's cache.


def log_mel(samples: np.ndarray) -> np.ndarray:
    """Frames by bands, in the half precision that recipes store, so that both paths agree."""
    frames = len(samples) // _HOP
    padded = np.pad(samples.astype(np.float32, copy=False), _HOP // 2, mode="symmetric")
    window, filters = _window_and_filters()
    powers = torch.empty(frames, BANDS)
    tapered = torch.zeros(_CHUNK_FRAMES, _FFT_SIZE)
    for first in range(0, frames, _CHUNK_FRAMES):
        count = min(_CHUNK_FRAMES, frames - first)
        signal = torch.from_numpy(padded[first * _HOP : (first + count + 1) * _HOP])
        # Frames overlap, so the signal is emphasised once for all of them. That differs from
        # Kaldi's order only at a frame's first sample, where the window is zero.
        emphasised = torch.sub(signal[1:], signal[:-1], alpha=_PRE_EMPHASIS)
        offsets = signal.unfold(0, _WINDOW, _HOP).mean(dim=1, keepdim=True)
        centred = emphasised.unfold(0, _WINDOW - 1, _HOP).sub(offsets, alpha=1 - _PRE_EMPHASIS)
        torch.mul(centred, window[1:], out=tapered[:count, 1:_WINDOW])
        squares = torch.view_as_real(torch.fft.rfft(tapered[:count])).square_()
        torch.mm(squares[..., 0] + squares[..., 1], filters, out=powers[first : first + count])
    return powers.clamp_(min=_FLOOR).log_().half().numpy()


@functools.cache
def _window_and_filters() -> tuple[torch.Tensor, torch.Tensor]:
    """Povey's window, and a triangle on the mel scale for each band."""
    window = _SCALE * np.hanning(_WINDOW) ** 0.85
    mels = np.log1p(np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE) / 700)
    distances = np.abs(mels[:, None] - BAND_MELS) / (BAND_MELS[1] - BAND_MELS[0])
    return torch.from_numpy(window).float(), torch.from_numpy((1 - distances).clip(0)).float()
