"""The recording with its discarded attempts cut out."""

import numpy as np

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.reading.reading import Reading, spans

_FADE_SAMPLES = SAMPLE_RATE // 200


def trim_audio(samples: np.ndarray, reading: Reading) -> np.ndarray:
    """Each word that was not kept goes, with the pause that follows it."""
    wanted = np.ones(len(samples), dtype=bool)
    next_starts = [word.start for word in reading.words[1:]]
    for index, word in enumerate(reading.words):
        if not word.kept:
            end = next_starts[index] if index < len(next_starts) else word.end
            wanted[round(word.start * SAMPLE_RATE) : round(end * SAMPLE_RATE)] = False
    pieces = [_faded(samples[start:end]) for start, end in spans(wanted)]
    return np.concatenate([samples[:0], *pieces])


def _faded(piece: np.ndarray) -> np.ndarray:
    """A hard cut would click."""
    length = min(_FADE_SAMPLES, len(piece) // 2)
    ramp = np.linspace(0, 1, length, dtype=piece.dtype)
    faded = piece.copy()
    faded[:length] *= ramp
    faded[len(piece) - length :] *= ramp[::-1]
    return faded
