"""Pitch and loudness while reading, measured by Praat."""

from dataclasses import dataclass

import numpy as np

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.reading import Reading

_LOWEST_F0, _HIGHEST_F0 = 75.0, 600.0
_STEP_SECONDS = 0.02
_CHUNK_SAMPLES = 60 * SAMPLE_RATE
_MIN_VALUES = 5


@dataclass(frozen=True)
class Prosody:
    f0_median_hz: float | None
    f0_spread_semitones: float | None
    intensity_median_db: float | None  # Relative to full scale: it depends on the gain.
    intensity_spread_db: float | None


def measure_prosody(samples: np.ndarray, reading: Reading) -> Prosody:
    import parselmouth

    speech = reading.speech_mask
    f0, intensity = [], []
    chunks = np.array_split(samples, 1 + len(samples) // _CHUNK_SAMPLES)
    offsets = np.cumsum([0, *map(len, chunks)]) / SAMPLE_RATE
    for chunk, offset in zip(chunks, offsets, strict=False):
        sound = parselmouth.Sound(chunk.astype(np.float64), SAMPLE_RATE, offset)
        pitch = sound.to_pitch_ac(_STEP_SECONDS, _LOWEST_F0, pitch_ceiling=_HIGHEST_F0)
        hertz = pitch.selected_array["frequency"][speech[(pitch.xs() * FRAME_RATE).astype(int)]]
        f0.append(hertz[hertz > 0])
        level = sound.to_intensity(_LOWEST_F0, _STEP_SECONDS)
        intensity.append(level.values[0][speech[(level.xs() * FRAME_RATE).astype(int)]])
    voiced = np.concatenate(f0)
    # Praat reads a sample as pascals, and gives decibels above 20 micropascals.
    decibels = np.concatenate(intensity) + 20 * np.log10(2e-5)
    return Prosody(
        _median(voiced), _spread(12 * np.log2(voiced)), _median(decibels), _spread(decibels)
    )


def _median(values: np.ndarray) -> float | None:
    return round(float(np.median(values)), 1) if len(values) >= _MIN_VALUES else None


def _spread(values: np.ndarray) -> float | None:
    """From the 10th to the 90th percentile, which a few octave errors do not move."""
    if len(values) < _MIN_VALUES:
        return None
    return round(float(np.ptp(np.percentile(values, [10, 90]))), 1)
