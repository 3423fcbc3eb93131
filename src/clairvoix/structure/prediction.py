"""An SVR that predicts the reference distance between two speakers from their structures."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from clairvoix.structure.structures import Structure

Mode = Literal["both speakers unseen", "one speaker unseen", "only the pair unseen"]

_MAX_TRAINING_PAIRS = 5000  # Training takes the square of their number, or more.


class Split(NamedTuple):
    """Pairs of speakers, each as two rows of their numbers."""

    mode: Mode
    training: np.ndarray
    test: np.ndarray


def split_pairs(voices: Sequence[str], rng: np.random.Generator) -> Iterator[Split]:
    """The three modes. Speakers with the same voice fall on one side, and form no pair."""
    names, numbers = np.unique(voices, return_inverse=True)
    pairs = rng.permutation(np.argwhere(numbers[:, None] < numbers)).T
    unseen = (rng.permutation(len(names)) % 2)[numbers[pairs]].sum(axis=0)
    yield Split("both speakers unseen", pairs[:, unseen == 0], pairs[:, unseen == 2])
    yield Split("one speaker unseen", pairs[:, unseen == 0], pairs[:, unseen == 1])
    yield Split("only the pair unseen", pairs[:, ::2], pairs[:, 1::2])


def predict_distances(
    structures: Sequence[Structure], known: np.ndarray, split: Split
) -> np.ndarray:
    """For the test pairs. Of the matrix `known`, only the training pairs are read."""
    training = split.training[:, :_MAX_TRAINING_PAIRS]
    steps = make_pipeline(SimpleImputer(), StandardScaler(), SVR())
    svr = TransformedTargetRegressor(steps, transformer=StandardScaler())
    svr.fit(_differences(structures, training), known[training[0], training[1]])
    return svr.predict(_differences(structures, split.test))


def _differences(structures: Sequence[Structure], pairs: np.ndarray) -> np.ndarray:
    """For each pair of speakers, stream and event, how far the event's contrasts differ."""
    ends = structures[0].pairs.ravel()
    members = csr_array((np.ones(len(ends)), (ends, np.arange(len(ends)) % (len(ends) // 2))))
    rows = []
    for one, other in pairs.T:
        squares = (structures[one].contrasts - structures[other].contrasts).T ** 2
        counts = members @ ~np.isnan(squares)
        rows.append(np.sqrt(members @ np.nan_to_num(squares) / np.where(counts, counts, np.nan)))
    return np.reshape(rows, (len(rows), -1))
