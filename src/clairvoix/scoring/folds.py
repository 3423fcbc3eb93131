"""Cross-validation by speaker, with a second level inside it for calibration."""

import itertools
from collections.abc import Iterable

import numpy as np


def assign_folds(speakers: Iterable[str], folds: int, seed: int) -> dict[str, int]:
    """Each speaker's fold. All of a person's sessions and tasks stay together."""
    names = sorted(set(speakers))
    order = np.random.default_rng(seed).permutation(len(names))
    return {name: int(rank) % folds for name, rank in zip(names, order, strict=True)}


def member_plan(folds: int) -> list[set[int]]:
    """For each member to train, the one or two folds that it leaves out."""
    return [set(left) for size in (1, 2) for left in itertools.combinations(range(folds), size)]


def ensemble_plan(folds: int, tested: int | None) -> list[tuple[int, int]]:
    """The members that never heard the `tested` fold, each with a further fold to validate it.

    A member that leaves out two folds serves in both their ensembles, which saves training half.
    """
    plan = member_plan(folds)
    unheard = set() if tested is None else {tested}
    return [(plan.index(unheard | {fold}), fold) for fold in range(folds) if fold != tested]
