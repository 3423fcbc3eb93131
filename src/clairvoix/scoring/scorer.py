"""Scores each phone, each word and the whole reading. It learns whichever of them were rated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from clairvoix.config import ScoringConfig
from clairvoix.networks import take_step, warm_cosine
from clairvoix.scoring.gop import OWN_VALUES, PhoneFacts
from clairvoix.scoring.scales import Calibration, Standardiser, masked_error

_BATCH_PHONES = 1000
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 0.004, 0.3, 0.2
_OVERALL_WEIGHT = 2.0


@dataclass(frozen=True)
class Levels:
    """Values from 0 to 1 for one utterance; as targets, NaN where nobody rated."""

    phones: np.ndarray
    words: np.ndarray
    overall: np.ndarray


class Scorer(nn.Module):
    """Each phone is seen alone, then beside the means of its word and of its utterance."""

    def __init__(self, phones: int, ratings: int, config: ScoringConfig) -> None:
        super().__init__()
        hidden = config.scorer_hidden
        self.standardise = Standardiser(OWN_VALUES + phones)
        self.identity = nn.Embedding(phones, hidden)
        nn.init.normal_(self.identity.weight, std=0.1)
        self.alone = nn.Linear(OWN_VALUES + phones, hidden)
        self.in_context = nn.Sequential(
            nn.Dropout(_DROPOUT), nn.Linear(3 * hidden, hidden), nn.ReLU()
        )
        self.phone_head = nn.Linear(hidden, 1)
        self.word_head = nn.Linear(hidden, 1)
        self.overall_head = nn.Linear(hidden, ratings)
        self.calibrate = Calibration(ratings)

    def forward(self, batch: Sequence[PhoneFacts]) -> tuple[torch.Tensor, ...]:
        """The batch's phones, words and utterances, each laid end to end, uncalibrated."""
        word_offsets = np.cumsum([0, *(facts.positions[-1] + 1 for facts in batch)])
        words = _joined(
            [f.positions + offset for f, offset in zip(batch, word_offsets, strict=False)]
        )
        utterances = _joined([np.full(len(facts.phones), n) for n, facts in enumerate(batch)])
        values = self.standardise(_joined([facts.values for facts in batch]))
        hidden = (self.alone(values) + self.identity(_joined([f.phones for f in batch]))).relu()
        contexts = [
            _means(hidden, groups).index_select(0, groups) for groups in (words, utterances)
        ]
        hidden = self.in_context(torch.cat([hidden, *contexts], dim=1))
        return (
            self.phone_head(hidden)[:, 0].sigmoid(),
            self.word_head(_means(hidden, words))[:, 0].sigmoid(),
            self.overall_head(_means(hidden, utterances)).sigmoid(),
        )

    @torch.no_grad()
    def predict(self, facts: PhoneFacts) -> Levels:
        phones, words, overall = self([facts])
        return Levels(phones.numpy(), words.numpy(), self.calibrate(overall)[0].numpy())


def fit_scorer(
    scorer: Scorer,
    facts: Sequence[PhoneFacts],
    targets: Sequence[Levels],
    sittings: np.ndarray,
    steps: int,
) -> None:
    values = _joined([own.values for own in facts])
    scorer.standardise.fit(values)
    size = max(4, _BATCH_PHONES * len(facts) // len(values))
    optimiser = torch.optim.AdamW(scorer.parameters(), weight_decay=_WEIGHT_DECAY)
    for step in range(steps):
        batch = torch.randint(len(facts), (size,)).tolist()
        phones, words, overall = scorer([facts[index] for index in batch])
        loss = (
            masked_error(phones, _joined([targets[index].phones for index in batch]))
            + masked_error(words, _joined([targets[index].words for index in batch]))
            + masked_error(overall, _joined([targets[index].overall[None] for index in batch]))
            * _OVERALL_WEIGHT
        )
        take_step(optimiser, loss, _LEARNING_RATE * warm_cosine(step / steps))
    scorer.eval()
    fitted = np.array([scorer.predict(own).overall for own in facts])
    scorer.calibrate.fit(fitted, np.array([target.overall for target in targets]), sittings)


def _joined(arrays: list[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _means(rows: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    sizes = torch.bincount(groups)
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, groups, rows) / sizes[:, None]
