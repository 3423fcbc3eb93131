"""What the sound alone says about a recording's fitness."""

from dataclasses import dataclass

import numpy as np

from clairvoix.features.mel import BAND_HZ
from clairvoix.features.normalise import DECIBEL, speech_level

_TREBLE_HZ = 4600  # Clear of what a telephone's filter lets through.
_QUIETEST_PERCENT = 5
_HISS_PERCENT, _HISS_MARGIN = 10, 3


@dataclass(frozen=True)
class Quality:
    clipped_share: float
    snr_db: float  # The speech level over that of the quietest frames.
    treble_db: float  # Speech's power above the telephone band, relative to the whole.


def measure_quality(log_mel: np.ndarray, clipped_share: float) -> Quality:
    bands = np.exp(log_mel, dtype=np.float32)
    power = bands.sum(axis=1)
    snr = speech_level(power) / np.percentile(power, _QUIETEST_PERCENT)
    upper = bands[:, BAND_HZ > _TREBLE_HZ].sum(axis=1)
    # Hiss fills the band that a telephone has emptied, so only what rises above it counts.
    above_hiss = np.maximum(upper - _HISS_MARGIN * np.percentile(upper, _HISS_PERCENT), 0)
    treble = max(above_hiss.sum() / power.sum(), 1e-10)
    decibels = (round(float(np.log(ratio)) / DECIBEL, 1) for ratio in (snr, treble))
    return Quality(round(clipped_share, 5), *decibels)
