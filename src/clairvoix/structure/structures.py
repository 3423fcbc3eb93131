"""A structure, the contrasts between a speaker's events, and the distances between speakers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.structure.gaussians import Gaussians, bhattacharyya


@dataclass(frozen=True)
class Structure:
    """The upper triangle of each stream's matrix, or a band of it."""

    pairs: np.ndarray  # Two rows of event numbers.
    contrasts: np.ndarray  # Streams by pairs: the root of the BD; NaN if an event is missing.

    def scales(self) -> np.ndarray:
        """For each contrast, the geometric mean of its two events' mean contrasts."""
        ends, scales = self.pairs.ravel(), []
        for stream in np.tile(self.contrasts, 2):
            counts = np.bincount(ends, ~np.isnan(stream))
            usual = np.bincount(ends, np.nan_to_num(stream)) / np.maximum(counts, 1)
            scales.append(np.sqrt(usual[self.pairs].prod(axis=0)))
        return np.maximum(np.array(scales), np.finfo(float).tiny)

    def relative(self) -> "Structure":
        """Free of how distinct each event is overall, which follows the room and the speed."""
        return Structure(self.pairs, self.contrasts / self.scales())

    def standardised(self) -> "Structure":
        """Relative, with mean 0 and spread 1 per stream: a distance is then sqrt(2 - 2 r)."""
        values = np.ma.masked_invalid(self.relative().contrasts)
        values -= values.mean(axis=1, keepdims=True)
        return Structure(self.pairs, (values / values.std(axis=1, keepdims=True)).filled(np.nan))


def event_pairs(events: int, reach: int | None = None) -> np.ndarray:
    """Each event with every later one, or with the `reach` next ones."""
    steps = np.arange(1, events if reach is None else reach + 1)
    firsts, numbers = np.nonzero(np.arange(events)[:, None] + steps < events)
    return np.stack([firsts, firsts + steps[numbers]])


def make_structure(
    gaussians: Gaussians, streams: Sequence[slice], reach: int | None = None
) -> Structure:
    pairs = event_pairs(len(gaussians.means), reach)
    parts = (gaussians.within(stream) for stream in streams)
    return Structure(pairs, np.sqrt([bhattacharyya(p[pairs[0]], p[pairs[1]]) for p in parts]))


def contrast_distances(
    firsts: Sequence[Structure], seconds: Sequence[Structure], min_share: float
) -> np.ndarray:
    """The root mean square difference, over the contrasts that both speakers have.

    NaN for two speakers who share less than `min_share` of the contrasts.
    """
    one, other = (np.array([s.contrasts.ravel() for s in side]) for side in (firsts, seconds))
    has_one, has_other = ((~np.isnan(side)).astype(float) for side in (one, other))
    one, other = np.nan_to_num(one, copy=False), np.nan_to_num(other, copy=False)
    # As matrix products, so that thousands of speakers take seconds.
    shared = has_one @ has_other.T
    squares = one**2 @ has_other.T + has_one @ (other**2).T - 2 * one @ other.T
    enough = shared >= max(1, min_share * one.shape[1])
    return np.sqrt(np.maximum(squares, 0) / np.where(enough, shared, np.nan))


def substance_distances(speakers: Sequence[Gaussians], min_share: float) -> np.ndarray:
    """The root of the mean BD between corresponding events, which mostly tells voices apart."""
    everyone = Gaussians(
        np.array([own.means for own in speakers]), np.array([own.covariances for own in speakers])
    )
    distances = np.empty((len(speakers), len(speakers)))
    for number, own in enumerate(speakers):
        each = bhattacharyya(own, everyone[np.arange(number, len(speakers))])
        shared = (~np.isnan(each)).sum(axis=1)
        enough = shared >= max(1, min_share * each.shape[1])
        row = np.sqrt(np.nansum(each, axis=1) / np.where(enough, shared, np.nan))
        distances[number, number:] = distances[number:, number] = row
    return distances
