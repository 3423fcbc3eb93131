"""Artificial neuron-based phonological similarity: a speaker against the reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from clairvoix.classifier.listener import Sample, SittingEvidence
from clairvoix.classifier.network import DETECTOR_LAYERS, UNITS
from clairvoix.config import AnpsConfig
from clairvoix.interpret.ncd import Detectors

Interval = tuple[float, float]
GLOBAL = "global"  # The key of global ANPS, beside the features' names.
_MIN_MEASURED_SHARE = 0.2
_RESAMPLES, _PERCENTILES = 200, (5, 95)
_MIN_WORDS = 3  # Resamples of fewer are nearly all alike, which would pass for certainty.


@dataclass(frozen=True)
class Reference:
    """How the classifier responds to healthy speech."""

    medians: np.ndarray  # Classes by all neurons of FC2 and FC3, unscaled.
    scales: np.ndarray
    detectors: list[Detectors]

    @cached_property
    def neurons(self) -> list[int]:
        """Those that detect anything. Only they are watched in a speaker."""
        return sorted({neuron for feature in self.detectors for neuron in feature.neurons})

    @cached_property
    def membership(self) -> np.ndarray:
        """Watched neurons by features: whether the one detects the other."""
        return np.column_stack([np.isin(self.neurons, own.neurons) for own in self.detectors])

    def weights(self, layers: Sequence[str]) -> np.ndarray:
        """What turns watched neurons' activations into each feature's sum of scaled ones."""
        within = np.array([DETECTOR_LAYERS[n // UNITS] in layers for n in self.neurons], bool)
        # Speakers are scaled as the reference was. Their own maxima would hide a deficit.
        return self.membership * (within / self.scales[self.neurons]).astype(np.float32)[:, None]


@dataclass(frozen=True)
class LocalAnps:
    value: float | None
    tokens: int
    reason: str | None = None  # Why there is no value.
    interval: Interval | None = None  # 90%, from resampling the words, if there are enough.


@dataclass(frozen=True)
class Anps:
    overall: float | None
    vowels: float | None
    consonants: float | None
    local: dict[str, LocalAnps]
    interval: Interval | None = None  # Of `overall`.
    layers: dict[str, dict[str, float | None]] = field(default_factory=dict)  # `values`, per layer.

    @property
    def values(self) -> dict[str, float | None]:
        return {GLOBAL: self.overall} | {name: own.value for name, own in self.local.items()}

    @property
    def intervals(self) -> dict[str, Interval | None]:
        return {GLOBAL: self.interval} | {name: own.interval for name, own in self.local.items()}


def score_anps(speaker: SittingEvidence, reference: Reference, config: AnpsConfig) -> Anps:
    comparison = _Comparison(speaker, reference, config.layers)
    anps = comparison.score(config.min_tokens)
    layers = {
        layer: _Comparison(speaker, reference, [layer]).score(config.min_tokens).values
        for layer in DETECTOR_LAYERS
    }
    measured = [n for n, local in enumerate(anps.local.values()) if local.value is not None]
    if not measured:
        return replace(anps, layers=layers)
    draws = comparison.resample()[:, measured]
    local, names = dict(anps.local), list(anps.local)
    for number, own in zip(measured, draws.T, strict=True):
        if comparison.count_words([number]) >= _MIN_WORDS:
            local[names[number]] = replace(local[names[number]], interval=_interval(own))
    interval = None
    if anps.overall is not None and comparison.count_words(measured) >= _MIN_WORDS:
        means = draws.clip(0, 1).mean(axis=1)
        interval = _interval(anps.overall + means - np.median(means))
    return replace(anps, local=local, interval=interval, layers=layers)


class _Comparison:
    """Each feature's detectors summed over its phones, for a speaker and for the reference."""

    def __init__(
        self, speaker: SittingEvidence, reference: Reference, layers: Sequence[str]
    ) -> None:
        self.speaker, self.detectors = speaker, reference.detectors
        self.weights = reference.weights(layers)
        known = (speaker.tokens > 0) & ~np.isnan(reference.medians[:, 0])
        classes = np.arange(len(known))
        # Classes by features. A phone that either side lacks leaves both sums.
        self.cells = np.column_stack([np.isin(classes, d.classes) & known for d in self.detectors])
        self.own, self.healthy = (
            np.nan_to_num(medians) @ self.weights * self.cells
            for medians in (speaker.medians, reference.medians[:, reference.neurons])
        )

    def score(self, min_tokens: int) -> Anps:
        local = {d.name: self._local(n, min_tokens) for n, d in enumerate(self.detectors)}
        vowels, consonants = (
            _mean(local[d.name] for d in self.detectors if d.kind == kind)
            for kind in ("vowel", "consonant")
        )
        return Anps(_mean(local.values()), vowels, consonants, local)

    def count_words(self, features: Sequence[int]) -> int:
        """How many words hold a phone of any of these features."""
        sample, classes = self.speaker.sample, np.flatnonzero(self.cells[:, features].any(axis=1))
        return len(np.unique(sample.words[np.isin(sample.classes, classes)]))

    def resample(self) -> np.ndarray:
        """Uncapped scores of resampled words: resamples by features.

        Each detector's median in each resample would cost a hundred times more, so the median of
        their sum stands in for it. Only its spread is used, around the true score.
        """
        medians = _resampled_medians(self.speaker.sample, self.weights, self.cells)
        healthy = (~np.isnan(medians) * self.healthy).sum(axis=1)
        ratios = np.nansum(medians, axis=1) / np.where(healthy > 0, healthy, np.nan)
        ratios = np.where(np.isnan(ratios), ratios[0], ratios)
        scores = self.own.sum(axis=0) / np.maximum(self.healthy.sum(axis=0), 1e-9)
        return scores + ratios - np.median(ratios, axis=0)

    def _local(self, feature: int, min_tokens: int) -> LocalAnps:
        tokens = int(self.speaker.tokens[self.cells[:, feature]].sum())
        healthy = float(self.healthy[:, feature].sum())
        if not self.weights[:, feature].any():
            reason = "no neuron detects it"
        elif tokens < min_tokens:
            reason = f"only {tokens} of its phones were read; it needs {min_tokens}"
        elif healthy == 0:
            reason = "its detectors do not respond to the phones that were read"
        else:  # Responding more than healthy speech does is not better speech, hence the cap.
            return LocalAnps(min(1.0, float(self.own[:, feature].sum()) / healthy), tokens)
        return LocalAnps(None, tokens, reason)


def _resampled_medians(sample: Sample, weights: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Resamples by classes by features; NaN where absent. The first has every word once."""
    _, words = np.unique(sample.words, return_inverse=True)
    count = words.max() + 1
    rng = np.random.default_rng(0)
    drawn = rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES).T.astype(np.int32, "C")
    drawn[:, 0] = 1
    sums = sample.activations @ weights
    medians = np.full((_RESAMPLES, *cells.shape), np.nan)
    for number in np.flatnonzero(cells.any(axis=1)):
        frames, features = np.flatnonzero(sample.classes == number), np.flatnonzero(cells[number])
        values = sums[np.ix_(frames, features)]
        order = values.argsort(axis=0)
        running = drawn[words[frames][order]].cumsum(axis=0, dtype=np.int32)
        middles = (running < (running[-1] + 1) // 2).sum(axis=0)
        found = np.take_along_axis(np.take_along_axis(values, order, 0).T, middles, 1)
        medians[:, number, features] = np.where(running[-1] > 0, found, np.nan).T
    return medians


def _interval(draws: np.ndarray) -> Interval:
    low, high = np.percentile(draws, _PERCENTILES).clip(0, 1).tolist()
    return low, high


def _mean(scores: Iterable[LocalAnps]) -> float | None:
    """None where so few features were measured that their mean would not stand for the rest."""
    values = [score.value for score in scores]
    measured = [value for value in values if value is not None]
    return fmean(measured) if len(measured) > _MIN_MEASURED_SHARE * len(values) else None
