"""What the classifier loses when a feature's detectors are silenced."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch

from clairvoix.classifier.measures import count_confusions
from clairvoix.classifier.network import UNITS, Classifier
from clairvoix.interpret.ncd import Detectors
from clairvoix.lang.language import Language

_LEAST_DROP = 0.005  # Of a few hundred frames, less is one or two that changed sides.


@dataclass(frozen=True)
class Ablation:
    """All None for a feature that has no detector."""

    own_drop: float | None = None  # The mean over the feature's phones,
    other_drop: float | None = None  # and over the other vowels, or the other consonants.
    most_hurt: str | None = None  # Of all phones.
    hurts_own_most: Literal["yes", "no", "too small to tell"] | None = None


@torch.no_grad()
def accuracy_drops(
    classifier: Classifier,
    fc2: np.ndarray,
    classes: np.ndarray,
    detectors: Sequence[Detectors],
    language: Language,
) -> np.ndarray:
    """Features by classes, from FC2's activations on each frame; NaN where there is no trial."""
    (weights, bias), (output_weights, output_bias) = (
        (layer.weight.float().cpu().T, layer.bias.float().cpu())
        for layer in (classifier.fc3, classifier.output)
    )
    below = torch.from_numpy(fc2).float()
    sums = below @ weights + bias

    def accuracies(silenced: list[int]) -> np.ndarray:
        # Taking away what the silenced neurons added spares FC3's whole product.
        in_fc2 = [neuron for neuron in silenced if neuron < UNITS]
        kept = output_weights.clone()
        kept[[neuron - UNITS for neuron in silenced if neuron >= UNITS]] = 0
        fc3 = sums.addmm(below[:, in_fc2], weights[in_fc2], alpha=-1).relu_()
        confusions = count_confusions(classes, (fc3 @ kept + output_bias).numpy(), language)
        totals = confusions.sum(axis=1)
        return confusions.diagonal() / np.where(totals > 0, totals, np.nan)

    whole = accuracies([])
    return np.array([whole - (accuracies(d.neurons) if d.neurons else np.nan) for d in detectors])


def judge_ablation(feature: Detectors, drops: np.ndarray, language: Language) -> Ablation:
    alike = np.array([language.kinds[phone] == feature.kind for phone in language.classes])
    has, measured = np.isin(np.arange(len(drops)), feature.classes), ~np.isnan(drops)
    sides = drops[measured & has], drops[measured & alike & ~has]
    if not all(map(len, sides)):
        return Ablation()
    own, other = (float(side.mean()) for side in sides)
    most_hurt = language.classes[np.nanargmax(drops)] if np.nanmax(drops) > 0 else None
    if max(own, other) < _LEAST_DROP:
        return Ablation(own, other, most_hurt, "too small to tell")
    return Ablation(own, other, most_hurt, "yes" if own > other else "no")
