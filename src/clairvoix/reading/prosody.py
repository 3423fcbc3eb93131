"""Pitch and loudness while reading, measured by Praat."""

from dataclasses import dataclass

import numpy as np

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.reading import Reading

_LOWEST_F0, _HIGHEST_F0 = 75.0, 600.0
_STEP_SECONDS = 0.02
_CHUNK_FRAMES = 60 * FRAME_RATE
_HOP = SAMPLE_RATE // FRAME_RATE
_MIN_FRAMES = 10


@dataclass(frozen=True)
class Prosody:
    f0_median_hz: float | None
    f0_spread_semitones: float | None
    intensity_median_db: float | None  # Relative to full scale: it depends on the gain.
    intensity_spread_db: float | None


def track_contours(samples: np.ndarray) -> np.ndarray:
    """Two rows, with a value per frame: F0 in hertz, which is 0 if unvoiced, and decibels."""
    import parselmouth

    frames = len(samples) // _HOP
    chunks = []
    for own in np.array_split(np.arange(frames), 1 + frames // _CHUNK_FRAMES):
        chunk = samples[own[0] * _HOP : (own[-1] + 1) * _HOP].astype(np.float64)
        sound = parselmouth.Sound(chunk, SAMPLE_RATE)
        pitch = sound.to_pitch_ac(_STEP_SECONDS, _LOWEST_F0, pitch_ceiling=_HIGHEST_F0)
        level = sound.to_intensity(_LOWEST_F0, _STEP_SECONDS)
        # Praat reads a sample as pascals, and gives decibels above 20 micropascals.
        tracks = (pitch.selected_array["frequency"], level.values[0] + 20 * np.log10(2e-5))
        times = (np.arange(len(own)) + 0.5) / FRAME_RATE
        chunks.append(
            [
                values[
                    ((times - start) / _STEP_SECONDS).round().astype(int).clip(0, len(values) - 1)
                ]
                for values, start in zip(tracks, (pitch.x1, level.x1), strict=True)
            ]
        )
    return np.concatenate(chunks, axis=1).astype(np.float16)


def measure_prosody(contours: np.ndarray, reading: Reading) -> Prosody:
    hertz, decibels = contours[:, reading.speech_mask].astype(float)
    voiced = hertz[hertz > 0]
    return Prosody(
        _median(voiced), _spread(12 * np.log2(voiced)), _median(decibels), _spread(decibels)
    )


def _median(values: np.ndarray) -> float | None:
    return round(float(np.median(values)), 1) if len(values) >= _MIN_FRAMES else None


def _spread(values: np.ndarray) -> float | None:
    """From the 10th to the 90th percentile, which a few octave errors do not move."""
    if len(values) < _MIN_FRAMES:
        return None
    return round(float(np.ptp(np.percentile(values, [10, 90]))), 1)
