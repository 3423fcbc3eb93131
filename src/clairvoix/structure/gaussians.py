"""A Gaussian per event, and the Bhattacharyya distance between Gaussians."""

from dataclasses import dataclass

import numpy as np

from clairvoix.structure.events import Statistics


@dataclass(frozen=True)
class Gaussians:
    means: np.ndarray  # Events by dimensions; NaN for a missing event.
    covariances: np.ndarray

    def __getitem__(self, events: np.ndarray) -> "Gaussians":
        return Gaussians(self.means[events], self.covariances[events])

    def within(self, stream: slice) -> "Gaussians":
        return Gaussians(self.means[..., stream], self.covariances[..., stream, stream])

    @property
    def present(self) -> np.ndarray:
        return ~np.isnan(self.means[..., 0])


def estimate_gaussians(
    statistics: Statistics, prior_tokens: float, min_tokens: int = 1
) -> Gaussians:
    """MAP estimates. The prior is the speaker's own covariance, pooled over the events.

    It follows any affine map of the frames. A fixed prior, or a floor, would not, and would bring
    the voice back into the distances.
    """
    tokens = statistics["tokens"]
    means = statistics["sums"] / np.maximum(tokens, 1)[:, None]
    scatters = statistics["squares"] - statistics["sums"][:, :, None] * means[:, None, :]
    pooled = scatters.sum(axis=0) / max(tokens.sum(), 1)
    means[tokens < min_tokens] = np.nan
    if np.linalg.eigvalsh(pooled)[0] <= 1e-12 * np.abs(statistics["squares"]).max(initial=0):
        # Too few frames to span the space: nothing can be measured.
        means[:], pooled = np.nan, np.eye(len(pooled))
    covariances = (scatters + prior_tokens * pooled) / (tokens + prior_tokens)[:, None, None]
    return Gaussians(means, covariances)


def bhattacharyya(first: Gaussians, second: Gaussians) -> np.ndarray:
    """Between corresponding Gaussians; NaN where either is missing."""
    shared = (first.covariances + second.covariances) / 2
    gaps = first.means - second.means
    apart = (gaps * np.linalg.solve(shared, gaps[..., None])[..., 0]).sum(axis=-1)
    both, one, other = (
        np.linalg.slogdet(each)[1] for each in (shared, first.covariances, second.covariances)
    )
    return np.maximum(apart / 8 + (both - (one + other) / 2) / 2, 0)
