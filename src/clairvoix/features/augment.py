"""Other voices, tempos, rooms and microphones, simulated on log-mel frames.

A network that has met them all reacts to pronunciation and little else.
"""

import numpy as np
from scipy.signal import lfilter

from clairvoix.config import AugmentConfig
from clairvoix.features.mel import BAND_HZ, BAND_MELS, BANDS, FRAME_RATE
from clairvoix.features.normalise import DECIBEL, active_frames

# A wide band averages more spectral bins, so noise fluctuates less in it.
_NOISE_SPREAD = np.linspace(0.9, 0.35, BANDS, dtype=np.float32)


def augment(
    log_mel: np.ndarray, labels: np.ndarray, config: AugmentConfig, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    log_mel = warp(log_mel.astype(np.float32), _log_uniform(config.warp, rng))
    times = np.arange(0, len(labels) - 1, 1 / _log_uniform(config.stretch, rng))
    log_mel, labels = _interpolate(log_mel, times), labels[times.round().astype(int)]
    bands = np.exp(log_mel + _smooth_curve(4 * DECIBEL, rng))
    if rng.random() < config.reverb_share:
        bands = _reverberate(bands, rng)
    if rng.random() < config.noise_share:
        bands = _add_noise(bands, rng.uniform(*config.snr_db), rng)
    return np.log(bands), labels


def warp(log_mel: np.ndarray, factor: float) -> np.ndarray:
    """Multiplies every frequency by `factor`; above 1, as a shorter vocal tract does."""
    sources = np.interp(np.log1p(BAND_HZ / factor / 700), BAND_MELS, np.arange(BANDS))
    return _interpolate(log_mel.T, sources).T


def _interpolate(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    below = np.minimum(places.astype(int), len(rows) - 2)
    share = (places - below).astype(np.float32)[:, None]
    return rows[below] * (1 - share) + rows[below + 1] * share


def _reverberate(bands: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    seconds_to_fall_60_db = rng.uniform(0.15, 0.7)
    decay = np.exp(-60 * DECIBEL / (seconds_to_fall_60_db * FRAME_RATE))
    tail = lfilter([0, 1 - decay], [1, -decay], bands, axis=0).astype(np.float32)
    return bands + tail * _flicker(len(bands), rng) * float(np.exp(-rng.uniform(3, 18) * DECIBEL))


def _add_noise(bands: np.ndarray, snr_db: float, rng: np.random.Generator) -> np.ndarray:
    speech = bands[active_frames(bands.sum(axis=1))].mean(axis=0)
    colour = speech ** rng.uniform(0, 1) * np.exp(_smooth_curve(4 * DECIBEL, rng))
    colour *= speech.sum() / colour.sum() * np.exp(-snr_db * DECIBEL)
    return bands + colour * _flicker(len(bands), rng)


def _flicker(frames: int, rng: np.random.Generator) -> np.ndarray:
    return np.exp(rng.standard_normal((frames, BANDS), dtype=np.float32) * _NOISE_SPREAD)


def _smooth_curve(spread: float, rng: np.random.Generator) -> np.ndarray:
    knots = rng.normal(0, spread, 6)
    return np.interp(np.linspace(0, 5, BANDS), np.arange(6), knots).astype(np.float32)


def _log_uniform(bounds: tuple[float, float], rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(bounds))))
