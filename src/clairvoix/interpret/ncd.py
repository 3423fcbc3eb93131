"""Neuro-based concept detection: which neurons respond to which phonetic features."""

from dataclasses import dataclass

import numpy as np

from clairvoix.lang.language import Language, PhoneKind


@dataclass(frozen=True)
class Detectors:
    """The neurons that detect one signed feature, and the classes that have it."""

    kind: PhoneKind
    feature: str  # With its sign, as in "+nasal".
    classes: list[int]
    neurons: list[int]

    @property
    def name(self) -> str:
        return f"{self.kind} [{self.feature}]"


def neuron_scales(activations: np.ndarray, percentile: float) -> np.ndarray:
    """What to divide each neuron by, from frames by neurons. A dead neuron gets infinity."""
    blocks = np.array_split(activations, max(1, activations.shape[1] // 128), axis=1)
    scales = np.concatenate(
        [
            np.percentile(block.T.astype(np.float32, order="C"), percentile, axis=1)
            for block in blocks
        ]
    )
    return np.where(scales > 0, scales, np.inf).astype(np.float32)


def find_detectors(medians: np.ndarray, language: Language, threshold: float) -> list[Detectors]:
    """Every signed feature's detectors, from scaled medians: classes by neurons, NaN if unheard."""
    heard = ~np.isnan(medians).any(axis=1)

    def classes(phones: str) -> list[int]:
        return [language.classes.index(phone) for phone in phones.split()]

    def contrast(plus: list[int], minus: list[int]) -> np.ndarray:
        sides = [medians[[k for k in side if heard[k]]] for side in (plus, minus)]
        if not all(map(len, sides)):
            return np.zeros(medians.shape[1])
        return sides[0].mean(axis=0) - sides[1].mean(axis=0)

    found = []
    tables = (language.vowel_features, language.consonant_features)
    kinds: tuple[PhoneKind, ...] = ("vowel", "consonant")
    for kind, table in zip(kinds, tables, strict=True):
        signed = {
            sign + name: sides
            for name, feature in table.items()
            for sign, sides in (
                ("+", (classes(feature.plus), classes(feature.minus))),
                ("-", (classes(feature.minus), classes(feature.plus))),
            )
        }
        scores = np.array([contrast(*sides) for sides in signed.values()])
        for row, (name, (own, _)) in enumerate(signed.items()):
            detects = (scores.argmax(axis=0) == row) & (scores[row] > threshold)
            found.append(Detectors(kind, name, own, np.flatnonzero(detects).tolist()))
    return found
