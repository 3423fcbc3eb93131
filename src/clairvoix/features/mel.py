"""40 log-mel bands. Frame t stands for the 10 ms that start at t / 100 s."""

import functools

import numpy as np
import torch
from lhotse.features.kaldi.layers import Wav2LogFilterBank

from clairvoix.data.audio import SAMPLE_RATE

FRAME_RATE = 100
BANDS = 40
LOWEST_HZ, HIGHEST_HZ = 20.0, 7600.0
BAND_MELS = np.linspace(np.log1p(LOWEST_HZ / 700), np.log1p(HIGHEST_HZ / 700), BANDS + 2)[1:-1]
BAND_HZ = 700 * np.expm1(BAND_MELS)
_HOP = SAMPLE_RATE // FRAME_RATE
_CHUNK_FRAMES = 3000


@functools.cache
def _filter_bank() -> Wav2LogFilterBank:
    return Wav2LogFilterBank(
        SAMPLE_RATE,
        frame_length=0.02,
        num_filters=BANDS,
        low_freq=LOWEST_HZ,
        high_freq=HIGHEST_HZ,
    )


def log_mel(samples: np.ndarray) -> np.ndarray:
    """Frames by bands, in the half precision that recipes store, so that both paths agree."""
    frames = len(samples) // _HOP
    # Each chunk has a spare frame at both ends, so that its edges see their true neighbours.
    # The 16-bit scale keeps quiet recordings clear of Lhotse's fixed floor.
    padded = np.pad(samples.astype(np.float32, copy=False), _HOP, mode="symmetric")
    padded = padded[None, : (frames + 2) * _HOP]
    chunks = []
    with torch.inference_mode():
        for first in range(0, frames, _CHUNK_FRAMES):
            chunk = torch.from_numpy(padded[:, first * _HOP : (first + _CHUNK_FRAMES + 2) * _HOP])
            chunks.append(_filter_bank()(32768 * chunk)[0, 1:-1].half().numpy())
    return np.concatenate(chunks)
