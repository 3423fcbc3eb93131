"""Statistics whose unit is the person: all that one speaker gave is resampled together."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special, stats

CONFIDENCE, RESAMPLES = 0.95, 1000
MIN_SPEAKERS = 5  # For a correlation, a slope or an interval. With fewer, any r comes by chance.
_MIN_GROUP = 3
_RANKED_AT_ONCE = 1_000_000


class Estimate(NamedTuple):
    """None stands for what is undefined, or has too few speakers."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class Pairs:
    """Two values of each item, and whose item it is. An item that lacks either is left out."""

    def __init__(self, x: object, y: object, speakers: object) -> None:
        first, second = np.array(x, float), np.array(y, float)
        whole = ~np.isnan(first + second)
        self.x, self.y, self.n = first[whole], second[whole], int(whole.sum())
        names, self._owners = np.unique(np.asarray(speakers)[whole], return_inverse=True)
        self.speakers = len(names)

    def correlation(self, ranked: bool = False) -> Estimate:
        """Pearson's, or Spearman's if `ranked`."""
        if not self._varies(self.x) or not self._varies(self.y):
            return Estimate()
        moments = self._rank_moments() if ranked else self._moments()
        return self._estimate(_ratio(moments[0], np.sqrt(moments[1] * moments[2])).clip(-1, 1))

    def p_value(self, r: float | None, ranked: bool = False) -> float | None:
        """Two-sided. A second session is no new evidence, so only speakers count."""
        if r is None:
            return None
        p = float(special.betainc(self.speakers / 2 - 1, 0.5, 1 - r * r))
        # Ranks can fall in only so many orders, and two of them are perfect.
        return max(p, 2 * math.exp(-math.lgamma(self.speakers + 1))) if ranked else p

    def slope(self) -> Estimate:
        """Of y regressed on x."""
        if not self._varies(self.x):
            return Estimate()
        covariance, variance, _ = self._moments()
        return self._estimate(_ratio(covariance, variance))

    def mean(self, of: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Estimate:
        return self.ratio(of(self.x, self.y), np.ones(self.n))

    def ratio(self, above: np.ndarray, below: np.ndarray) -> Estimate:
        """Of two sums over the items."""
        return self._estimate(_ratio(*self._sums(above, below))) if self.n else Estimate()

    def _varies(self, values: np.ndarray) -> bool:
        return self.speakers >= MIN_SPEAKERS and bool(np.ptp(values) > 1e-9)

    def _sums(self, *terms: np.ndarray) -> np.ndarray:
        """Each term's sum over the items, in each resample."""
        per_speaker = np.array([np.bincount(self._owners, term) for term in terms])
        return per_speaker @ _draws(self.speakers).T

    def _moments(self) -> np.ndarray:
        """The covariance and the two variances, in each resample."""
        x, y = ((v - v.mean()) for v in (self.x, self.y))
        sums = self._sums(np.ones(self.n), x, y, x * y, x * x, y * y)
        mean_x, mean_y, xy, xx, yy = sums[1:] / sums[0]
        variances = np.array([xx - mean_x**2, yy - mean_y**2])
        # What rounding leaves of a resample's constant values is not a variance.
        return np.vstack([xy - mean_x * mean_y, variances * (variances > 1e-12)])

    def _rank_moments(self) -> np.ndarray:
        draws, parts = _draws(self.speakers), []
        for chunk in np.array_split(draws, 1 + len(draws) * self.n // _RANKED_AT_ONCE):
            counts = chunk[:, self._owners]
            x, y = (_centred_ranks(values, counts) for values in (self.x, self.y))
            parts.append([(counts * product).sum(axis=1) for product in (x * y, x * x, y * y)])
        return np.hstack(parts)

    def _estimate(self, values: np.ndarray) -> Estimate:
        if np.isnan(values[0]):
            return Estimate()
        drawn = values[1:][~np.isnan(values[1:])]
        if self.speakers < MIN_SPEAKERS or np.ptp(drawn) < 1e-9:  # No spread is not certainty.
            return Estimate(float(values[0]))
        low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
        return Estimate(float(values[0]), low, high)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Corrected for the number of tests. A test that could not be made does not count."""
    made = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for rank, (p, index) in enumerate(made):
        corrected[index] = floor = min(1.0, max(floor, (len(made) - rank) * p))
    return corrected


def welch_p_value(first: np.ndarray, second: np.ndarray) -> float | None:
    if min(len(first), len(second)) < _MIN_GROUP or np.ptp(first) + np.ptp(second) < 1e-9:
        return None
    summaries = [v for own in (first, second) for v in (own.mean(), own.std(ddof=1), len(own))]
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)


def share_above(first: np.ndarray, second: np.ndarray) -> float:
    """The AUC: how often one of the first exceeds one of the second, with ties as halves."""
    return float(np.sign(first[:, None] - second).mean() + 1) / 2


@functools.lru_cache(32)
def _draws(speakers: int) -> np.ndarray:
    """How often each speaker is in each resample. The first row has everyone once."""
    shares = np.full(speakers, 1 / speakers)
    drawn = np.random.default_rng(0).multinomial(speakers, shares, RESAMPLES)
    return np.vstack([np.ones(speakers), drawn])


def _centred_ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each value's rank less the mean rank, were each item repeated as in a row of `counts`."""
    order = values.argsort()
    running = np.pad(counts[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    below = running[:, np.searchsorted(values[order], values, "left")]
    above = running[:, -1:] - running[:, np.searchsorted(values[order], values, "right")]
    return (below - above) / 2


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.nan)
