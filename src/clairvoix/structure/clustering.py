"""Ward's clustering of speakers, from their distances."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform


@dataclass(frozen=True)
class Tree:
    members: list[int]  # The speakers in it: every pair of them has a distance.
    merges: np.ndarray  # As SciPy's `linkage` gives them, over the members.

    @property
    def order(self) -> list[int]:
        """The members' numbers within the tree, from its first leaf to its last."""
        leaves = hierarchy.leaves_list(self.merges) if len(self.merges) else [0] * len(self.members)
        return list(map(int, leaves))

    def cut(self, count: int) -> dict[int, int]:
        """Each member's cluster, of at most `count`."""
        if not len(self.merges):
            return dict.fromkeys(self.members, 1)
        clusters = hierarchy.fcluster(self.merges, count, "maxclust")
        return dict(zip(self.members, clusters.tolist(), strict=True))


def make_tree(distances: np.ndarray) -> Tree:
    """Leaves out whoever lacks the most distances until none is lacking. It invents none."""
    missing, inside = np.isnan(distances), np.ones(len(distances), dtype=bool)
    lacking = missing.sum(axis=1)
    while lacking[inside].any():
        worst = np.argmax(lacking * inside)
        inside[worst] = False
        lacking -= missing[:, worst]
    members = np.flatnonzero(inside).tolist()
    if len(members) < 2:
        return Tree(members, np.empty((0, 4)))
    condensed = squareform(distances[np.ix_(members, members)], checks=False)
    return Tree(members, hierarchy.linkage(condensed, "ward"))
