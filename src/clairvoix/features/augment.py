"""Other voices, tempos, rooms and microphones, simulated on log-mel frames.

A network that has met them all reacts to pronunciation and little else.
"""

import functools

import numpy as np
from scipy.ndimage import convolve1d
from scipy.signal import lfilter

from clairvoix.config import AugmentConfig
from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.features import mel
from clairvoix.features.mel import BAND_HZ, BAND_MELS, BANDS, FRAME_RATE
from clairvoix.features.normalise import DECIBEL, active_frames, speech_level

# A wide band averages more spectral bins, so noise fluctuates less in it.
_NOISE_SPREAD = np.linspace(0.9, 0.35, BANDS, dtype=np.float32)
_CHILD_WARP = 1.1
_CHILD_PITCHES = np.geomspace(190, 380, 40)


def augment(
    log_mel: np.ndarray, labels: np.ndarray, config: AugmentConfig, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    factor = _log_uniform(config.warp, rng)
    log_mel = warp(log_mel.astype(np.float32), factor)
    if factor > _CHILD_WARP and rng.random() < config.high_pitch_share:
        log_mel = _raise_pitch(log_mel, rng)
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


def _raise_pitch(log_mel: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A child's harmonics lie so far apart that the low bands show them, not just the formants."""
    bands = np.exp(log_mel)
    power = bands.sum(axis=1)
    low_share = bands[:, BAND_HZ < 1500].sum(axis=1) / power
    loudness = power / speech_level(power)
    voicing = (
        np.interp(low_share, (0.1, 0.4), (0, 1)) * np.interp(loudness, (0.002, 0.02), (0, 1))
    )[:, None]
    knots = rng.uniform(0.2, 0.8) + rng.normal(0, 0.15, 2 + len(bands) // 30)
    contour = np.interp(np.linspace(0, len(knots) - 1, len(bands)), range(len(knots)), knots)
    ripple = _harmonic_ripples()[(contour.clip(0, 1) * (len(_CHILD_PITCHES) - 1)).astype(int)]
    # Smoothing takes out the speaker's own harmonics, which only the low bands resolve.
    smooth = np.where(BAND_HZ < 1200, convolve1d(bands, [0.25, 0.5, 0.25], axis=1), bands)
    return (log_mel + voicing * (np.log(smooth) + ripple - log_mel)).astype(np.float32)


@functools.cache
def _harmonic_ripples() -> np.ndarray:
    """For each pitch, how a voice's bands differ from those of noise with the same envelope."""
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE

    def spectrum(pitch: float) -> np.ndarray:
        voice = np.cos(2 * np.pi * np.outer(np.arange(pitch, SAMPLE_RATE / 2, pitch), time))
        bands = np.exp(mel.log_mel(voice.sum(axis=0) / len(voice)), dtype=float)[3:-3].mean(axis=0)
        return bands / bands[-10:].sum()

    flat = spectrum(13.0)  # No band resolves harmonics this close.
    return np.log(
        [0.95 * spectrum(pitch) / flat + 0.05 for pitch in _CHILD_PITCHES], dtype=np.float32
    )


def _interpolate(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    below = np.minimum(places.astype(int), len(rows) - 2)
    share = (places - below).astype(np.float32)[:, None]
    return rows[below] * (1 - share) + rows[below + 1] * share


def _reverberate(bands: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    seconds_to_fall_60_db = rng.uniform(0.2, 0.9)
    decay = np.exp(-60 * DECIBEL / (seconds_to_fall_60_db * FRAME_RATE))
    tail = lfilter([0, 1 - decay], [1, -decay], bands, axis=0).astype(np.float32)
    return bands + tail * _flicker(len(bands), rng) * float(np.exp(-rng.uniform(0, 15) * DECIBEL))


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
