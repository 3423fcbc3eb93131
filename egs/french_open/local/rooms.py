"""Studio recordings as other people might have made them at home.

A validator that has met only trimmed studio speech takes silence for a sign of the right text.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.signal import fftconvolve, lfilter

from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.corpus import Corpus
from clairvoix.errors import UserError

_MIN_WORDS = 5  # One word fits another too well to learn a wrong text from.
_SPEED = (0.8, 1.1)  # It scales the voice's frequencies too; the studio voice is a woman's.
_SILENCE_SECONDS = (0.0, 2.0)
_ECHO_SECONDS, _ECHO_DB = (0.15, 0.7), (-20, 0)
_SNR_DB = (12, 45)


def sentences_at_home(corpus: Corpus, folder: Path, rng: np.random.Generator) -> Corpus:
    folder.mkdir(parents=True, exist_ok=True)
    copies = [utterance for utterance in corpus.utterances if utterance.problem]
    for utterance in corpus.utterances:
        if not utterance.problem and len((utterance.text or "").split()) >= _MIN_WORDS:
            path = folder / f"{utterance.id}.wav"
            try:
                soundfile.write(path, _at_home(read_audio(utterance).samples, rng), SAMPLE_RATE)
                copies.append(replace(utterance, file=str(path)))
            except UserError as error:
                copies.append(replace(utterance, problem=str(error)))
    return replace(corpus, name=f"{corpus.name}'s sentences in simulated rooms", utterances=copies)


def _at_home(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    voice = soxr.resample(samples, SAMPLE_RATE * rng.uniform(*_SPEED), SAMPLE_RATE)
    padded = np.pad(voice, (SAMPLE_RATE * rng.uniform(*_SILENCE_SECONDS, 2)).astype(int))
    length = round(SAMPLE_RATE * rng.uniform(*_ECHO_SECONDS))
    tail = rng.standard_normal(length) * np.logspace(0, -3, length)  # It falls by 60 dB.
    echo = fftconvolve(padded, tail / np.linalg.norm(tail))[: len(padded)]
    noise = lfilter([1], [1, -rng.uniform(0, 0.95)], rng.standard_normal(len(padded)))
    mixed = (
        padded
        + echo * 10 ** (rng.uniform(*_ECHO_DB) / 20)
        + noise / noise.std() * voice.std() * 10 ** (-rng.uniform(*_SNR_DB) / 20)
    )
    return 0.5 * mixed / (np.abs(mixed).max() or 1)
