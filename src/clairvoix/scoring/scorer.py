"""Scores each phone, each word and the whole reading. It learns whichever of them were rated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from clairvoix.networks import take_step, warm_cosine
from clairvoix.scoring.gop import OWN_VALUES, PhoneFacts
from clairvoix.scoring.scales import Standardiser, masked_error

_BATCH_PHONES = 600
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 0.004, 0.3, 0.2
# The embedding is wide enough to be learnt by heart, so it starts weak and is often dropped.
_EMBEDDING_GAIN, _EMBEDDING_DROPOUT = 0.3, 0.5
_CONTEXT_LAYERS = 2


class Levels(NamedTuple):
    """Values from 0 to 1, laid end to end; as targets, NaN where nobody rated."""

    phones: torch.Tensor
    words: torch.Tensor  # Columns: the word's score, each aspect, and whether another was said.
    overall: torch.Tensor  # A row per recording.


class _Inputs(NamedTuple):
    phones: torch.Tensor
    values: torch.Tensor
    embeddings: torch.Tensor
    word_sizes: torch.Tensor
    sizes: torch.Tensor  # Of the recordings.


class Scorer(nn.Module):
    """Each phone is seen alone, then beside its neighbours, its word and its recording."""

    def __init__(self, phones: int, embedding: int, words: int, ratings: int, hidden: int) -> None:
        super().__init__()
        self.standardise = Standardiser(OWN_VALUES + phones)
        self.standardise_embedding = Standardiser(embedding)
        self.identity = nn.Embedding(phones, 2 * hidden)
        nn.init.normal_(self.identity.weight, std=0.1)
        self.alone = nn.Linear(OWN_VALUES + phones, hidden)
        self.project = nn.Linear(embedding, hidden, bias=False)
        self.in_context = nn.ModuleList(
            nn.Sequential(nn.Linear(5 * hidden, hidden), nn.ReLU(), nn.Dropout(_DROPOUT))
            for _ in range(_CONTEXT_LAYERS)
        )
        self.phone_head = nn.Linear(hidden, 1)
        self.word_head = nn.Linear(hidden, words)
        self.overall_head = nn.Linear(hidden, ratings)
        for head in self.heads:
            nn.init.zeros_(head.weight)

    @property
    def heads(self) -> tuple[nn.Linear, ...]:
        return self.phone_head, self.word_head, self.overall_head

    def inputs(self, facts: PhoneFacts) -> _Inputs:
        embeddings = self.standardise_embedding(torch.from_numpy(facts.embeddings).float())
        return _Inputs(
            torch.from_numpy(facts.phones),
            self.standardise(torch.from_numpy(facts.values)),
            embeddings.nan_to_num_(),
            torch.from_numpy(np.bincount(facts.positions)),
            torch.tensor([len(facts.phones)]),
        )

    def forward(self, batch: Sequence[_Inputs]) -> Levels:
        phones, values, embeddings, word_sizes, sizes = map(torch.cat, zip(*batch, strict=True))
        words, recordings = map(torch.repeat_interleave, (word_sizes, sizes))
        same = (recordings[1:] == recordings[:-1])[:, None]
        # What a sound says of the speaker depends on which phone was wanted.
        gain, shift = self.identity(phones).chunk(2, dim=1)
        projected = nn.functional.dropout(
            self.project(embeddings), _EMBEDDING_DROPOUT, self.training
        )
        hidden = ((self.alone(values) + _EMBEDDING_GAIN * projected) * (1 + gain) + shift).relu()
        for layer in self.in_context:
            contexts = [
                nn.functional.pad(hidden[:-1] * same, (0, 0, 1, 0)),
                nn.functional.pad(hidden[1:] * same, (0, 0, 0, 1)),
                _means(hidden, words, word_sizes).index_select(0, words),
                _means(hidden, recordings, sizes).index_select(0, recordings),
            ]
            hidden = hidden + layer(torch.cat([hidden, *contexts], dim=1))
        return Levels(
            self.phone_head(hidden)[:, 0].sigmoid(),
            self.word_head(_means(hidden, words, word_sizes)).sigmoid(),
            self.overall_head(_means(hidden, recordings, sizes)).sigmoid(),
        )

    @torch.no_grad()
    def predict(self, batch: Sequence[PhoneFacts]) -> Levels:
        levels: Levels = self([self.inputs(facts) for facts in batch])
        return levels


def fit_scorer(
    scorer: Scorer, facts: Sequence[PhoneFacts], targets: Sequence[Levels], steps: int
) -> None:
    values = torch.from_numpy(np.concatenate([own.values for own in facts]))
    embeddings = torch.from_numpy(np.concatenate([own.embeddings for own in facts]))
    scorer.standardise.fit(values)
    scorer.standardise_embedding.fit(embeddings[~embeddings[:, 0].isnan()].float())
    # Most ratings lie near one end. Pushed there from the middle, the sigmoids would saturate.
    for head, level in zip(scorer.heads, zip(*targets, strict=True), strict=True):
        means = torch.cat(level).nanmean(dim=0).nan_to_num(0.5)
        head.bias.data.copy_(means.logit(eps=0.01))
    inputs = [scorer.inputs(own) for own in facts]
    size = max(4, _BATCH_PHONES * len(facts) // len(values))
    optimiser = torch.optim.AdamW(scorer.parameters(), weight_decay=_WEIGHT_DECAY)
    for step in range(steps):
        batch = torch.randint(len(facts), (size,)).tolist()
        predicted = scorer([inputs[index] for index in batch])
        wanted = map(torch.cat, zip(*(targets[index] for index in batch), strict=True))
        loss = torch.stack([*map(masked_error, predicted, wanted)]).sum()
        take_step(optimiser, loss, _LEARNING_RATE * warm_cosine(step / steps))
    scorer.eval()


def _means(rows: torch.Tensor, groups: torch.Tensor, sizes: torch.Tensor) -> torch.Tensor:
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, groups, rows) / sizes[:, None]
