"""Neuro-based concept detection: which neurons respond to which phonetic features."""

from collections.abc import Mapping, Sequence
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


def assign_concepts(
    medians: np.ndarray, table: Mapping[str, tuple[Sequence[int], Sequence[int]]], threshold: float
) -> dict[str, dict[int, float]]:
    """For each signed concept, the neurons whose strongest contrast it is, with that contrast.

    `medians` is scaled, classes by neurons, and NaN for an unheard class. `table` has the classes
    that have each concept and those that lack it.
    """
    heard = ~np.isnan(medians).any(axis=1)

    def contrast(plus: Sequence[int], minus: Sequence[int]) -> np.ndarray:
        sides = [medians[[k for k in side if heard[k]]] for side in (plus, minus)]
        if not all(map(len, sides)):
            return np.zeros(medians.shape[1])
        return sides[0].mean(axis=0) - sides[1].mean(axis=0)

    signed = {
        sign + name: contrast(*sides)
        for name, (plus, minus) in table.items()
        for sign, sides in (("+", (plus, minus)), ("-", (minus, plus)))
    }
    scores, found = np.array(list(signed.values())), {}
    for row, name in enumerate(signed):
        detects = (scores.argmax(axis=0) == row) & (scores[row] > threshold)
        found[name] = {n: float(scores[row, n]) for n in np.flatnonzero(detects).tolist()}
    return found


def find_detectors(medians: np.ndarray, language: Language, threshold: float) -> list[Detectors]:
    """Every signed feature's detectors. Vowels and consonants are scored apart."""

    def classes(phones: str) -> list[int]:
        return [language.classes.index(phone) for phone in phones.split()]

    found = []
    tables = (language.vowel_features, language.consonant_features)
    kinds: tuple[PhoneKind, ...] = ("vowel", "consonant")
    for kind, features in zip(kinds, tables, strict=True):
        table = {name: (classes(own.plus), classes(own.minus)) for name, own in features.items()}
        for signed, neurons in assign_concepts(medians, table, threshold).items():
            plus, minus = table[signed[1:]]
            found.append(Detectors(kind, signed, plus if signed[0] == "+" else minus, [*neurons]))
    return found
