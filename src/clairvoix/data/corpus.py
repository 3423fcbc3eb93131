"""What an importer finds, and how a healthy corpus is split."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Utterance


@dataclass(frozen=True)
class Corpus:
    name: str
    utterances: list[Utterance]
    ratings: dict[str, Rating] = field(default_factory=dict)  # By utterance id.
    problems: list[str] = field(default_factory=list)

    def prefixed(self, prefix: str) -> "Corpus":
        """Keeps its ids and speakers apart from other corpora's, which may also count from 1."""
        utterances = [
            replace(u, id=f"{prefix}-{u.id}", speaker=f"{prefix}-{u.speaker}")
            for u in self.utterances
        ]
        ratings = {f"{prefix}-{name}": rating for name, rating in self.ratings.items()}
        return replace(self, utterances=utterances, ratings=ratings)

    def unsplit(self) -> "Corpus":
        return replace(self, utterances=[replace(u, held_out=False) for u in self.utterances])


def join(corpora: Sequence[Corpus]) -> Corpus:
    return Corpus(
        " and ".join(corpus.name for corpus in corpora),
        [utterance for corpus in corpora for utterance in corpus.utterances],
        {name: rating for corpus in corpora for name, rating in corpus.ratings.items()},
        [problem for corpus in corpora for problem in corpus.problems],
    )


def split_healthy(corpus: Corpus, reference_share: float, seed: int) -> tuple[Corpus, Corpus]:
    """The training set, and the reference: the speakers who are held out, else a random share."""
    reference = {utterance.speaker for utterance in corpus.utterances if utterance.held_out}
    if not reference:
        speakers = sorted({u.speaker for u in corpus.utterances if not u.problem})
        count = min(len(speakers) - 1, max(1, round(reference_share * len(speakers))))
        reference = set(np.random.default_rng(seed).permutation(speakers)[:count].tolist())
    plain = corpus.unsplit().utterances
    return (
        replace(corpus, utterances=[u for u in plain if u.speaker not in reference]),
        Corpus(corpus.name, [u for u in plain if u.speaker in reference]),
    )
