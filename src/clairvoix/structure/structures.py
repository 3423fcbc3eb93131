"""A structure, the contrasts between a speaker's events, and the distances between speakers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.config import StructureConfig
from clairvoix.structure.gaussians import Gaussians, bhattacharyya

_SMALL_GROUP = 5  # The mean of so few is mostly their own accents, so it counts for half.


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
        """With mean 0 and spread 1 per stream: a distance is then sqrt(2 - 2 r)."""
        values = np.ma.masked_invalid(self.contrasts)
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


def group_distances(structures: Sequence[Structure], config: StructureConfig) -> np.ndarray:
    """Between all speakers of a group.

    Most of a structure is the language, or the text. Left in, it puts every clear speaker near
    everyone, whatever their accent. So most of what the group has in common is taken off.
    """
    if config.relative:
        sums = sum(np.nan_to_num(own.contrasts) for own in structures)
        counts = sum(~np.isnan(own.contrasts) for own in structures)
        common = config.common_share * sums / (counts + _SMALL_GROUP)
        structures = [Structure(s.pairs, s.contrasts - common).standardised() for s in structures]
    return contrast_distances(structures, config.min_share)


def contrast_distances(structures: Sequence[Structure], min_share: float) -> np.ndarray:
    """The root mean square difference, over the contrasts that both speakers have.

    NaN for two speakers who share less than `min_share` of the contrasts.
    """
    values = np.array([own.contrasts.ravel() for own in structures])
    present = (~np.isnan(values)).astype(float)
    np.nan_to_num(values, copy=False)
    # As matrix products, so that thousands of speakers take seconds.
    shared, halves = present @ present.T, values**2 @ present.T - values @ values.T
    np.fill_diagonal(halves, 0)
    enough = shared >= max(1, min_share * values.shape[1])
    return np.sqrt(np.maximum(halves + halves.T, 0) / np.where(enough, shared, np.nan))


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
