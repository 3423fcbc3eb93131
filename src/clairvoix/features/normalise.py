"""Network inputs that depend on neither the recording's level nor its share of silence."""

import math

import numpy as np

DECIBEL = math.log(10) / 10  # In natural-log power.
_ACTIVE_BELOW_LEVEL = 20 * DECIBEL
_FLOOR_BELOW_LEVEL = 65 * DECIBEL
_LONG_FRAMES, _WINDOW_FRAMES, _OVERALL_WEIGHT = 4000, 1200, 0.05


def frame_power(log_mel: np.ndarray) -> np.ndarray:
    return np.exp(log_mel, dtype=np.float32).sum(axis=1)


def active_frames(power: np.ndarray) -> np.ndarray:
    """The frames within 20 dB of their own mean power, in the manner of ITU-T P.56."""
    active = np.ones(len(power), dtype=bool)
    for _ in range(4):
        active = power >= power[active].mean() * math.exp(-_ACTIVE_BELOW_LEVEL)
    return active


def speech_level(power: np.ndarray) -> np.floating:
    return power[active_frames(power)].mean()


def normalise(log_mel: np.ndarray, derivatives: bool = False) -> np.ndarray:
    """Zero mean and unit variance over the active frames, above a floor relative to their level."""
    bands = np.exp(log_mel, dtype=np.float32)
    power = bands.sum(axis=1)
    active = active_frames(power)
    values = np.log(bands / power[active].mean() + np.float32(math.exp(-_FLOOR_BELOW_LEVEL)))
    if derivatives:
        values = with_derivatives(values)
    speech = values[active]
    return (values - speech.mean(axis=0)) / np.maximum(speech.std(axis=0), 0.05)


def normalise_locally(log_mel: np.ndarray) -> np.ndarray:
    """The same, but a long recording's statistics follow its changes of voice and level."""
    values = normalise(log_mel)
    if len(values) <= _LONG_FRAMES:
        return values
    from scipy.ndimage import uniform_filter1d  # It is slow to import, and seldom needed.

    active = active_frames(frame_power(log_mel)).astype(np.float32)[:, None]

    def local_mean(moment: np.ndarray, overall: float) -> np.ndarray:
        # Where nobody speaks, the whole recording's statistics take over.
        sums, weights = (
            uniform_filter1d(a, _WINDOW_FRAMES, axis=0) for a in (moment * active, active)
        )
        return (sums + _OVERALL_WEIGHT * overall) / (weights + _OVERALL_WEIGHT)

    values -= local_mean(values, 0.0)
    return values / np.sqrt(local_mean(values**2, 1.0))


def with_derivatives(values: np.ndarray) -> np.ndarray:
    """The values, their slope over five frames, and that slope's slope, side by side."""
    slope = _slope(values)
    return np.hstack([values, slope, _slope(slope)])


def _slope(values: np.ndarray) -> np.ndarray:
    padded = pad_edges(values, 2)
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


def pad_edges(values: np.ndarray, frames: int) -> np.ndarray:
    """Repeats the first and last frame, to give the edges a context."""
    return values[np.arange(-frames, len(values) + frames).clip(0, len(values) - 1)]
