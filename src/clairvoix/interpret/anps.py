"""Artificial neuron-based phonological similarity: a speaker against the reference."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from clairvoix.classifier.cnn import DETECTOR_LAYERS, UNITS
from clairvoix.classifier.evidence import PhoneMedians
from clairvoix.config import AnpsConfig
from clairvoix.interpret.ncd import Detectors

_MIN_MEASURED_SHARE = 0.2


@dataclass(frozen=True)
class Reference:
    """How the CNN responds to healthy speech."""

    medians: np.ndarray  # Classes by neurons, unscaled.
    scales: np.ndarray
    detectors: list[Detectors]


@dataclass(frozen=True)
class LocalAnps:
    value: float | None
    tokens: int
    reason: str | None = None  # Why there is no value.


@dataclass(frozen=True)
class Anps:
    overall: float | None
    vowels: float | None
    consonants: float | None
    local: dict[str, LocalAnps]


def score_anps(speaker: PhoneMedians, reference: Reference, config: AnpsConfig) -> Anps:
    local = {}
    for detectors in reference.detectors:
        neurons = [n for n in detectors.neurons if DETECTOR_LAYERS[n // UNITS] in config.layers]
        chosen = replace(detectors, neurons=neurons)
        local[detectors.name] = local_anps(speaker, reference, chosen, config.min_tokens)
    vowels, consonants = (
        _mean(local[d.name] for d in reference.detectors if d.kind == kind)
        for kind in ("vowel", "consonant")
    )
    return Anps(_mean(local.values()), vowels, consonants, local)


def local_anps(
    speaker: PhoneMedians, reference: Reference, detectors: Detectors, min_tokens: int
) -> LocalAnps:
    """How fully the speaker excites one feature's detectors, from 0 to 1."""
    shared = [
        k for k in detectors.classes if speaker.tokens[k] and not np.isnan(reference.medians[k, 0])
    ]
    tokens = int(speaker.tokens[shared].sum())
    if not detectors.neurons:
        return LocalAnps(None, tokens, "no neuron detects it")
    if tokens < min_tokens:
        return LocalAnps(
            None, tokens, f"only {tokens} of its phones were read; it needs {min_tokens}"
        )
    cells = np.ix_(shared, detectors.neurons)
    # Both are scaled as the reference was. The speaker's own maxima would hide a deficit.
    scales = reference.scales[detectors.neurons]
    healthy = float((reference.medians[cells] / scales).sum())
    if healthy == 0:
        return LocalAnps(None, tokens, "its detectors do not respond to the phones that were read")
    # Responding more than healthy speech does is not better speech, hence the cap.
    return LocalAnps(min(1.0, float((speaker.medians[cells] / scales).sum()) / healthy), tokens)


def _mean(scores: Iterable[LocalAnps]) -> float | None:
    """None where so few features were measured that their mean would not stand for the rest."""
    values = [score.value for score in scores]
    measured = [value for value in values if value is not None]
    return fmean(measured) if len(measured) > _MIN_MEASURED_SHARE * len(values) else None
