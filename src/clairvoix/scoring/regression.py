"""The thesis's regression: from one-second blocks of activations to a rating, with no prompt."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from clairvoix.networks import take_step, warm_cosine
from clairvoix.scoring.scales import Standardiser, masked_error

_BATCH_BLOCKS, _POOLED_BLOCKS = 256, 8
_LEARNING_RATE, _WEIGHT_DECAY = 0.002, 0.5
_BEST_SHARE = 0.25


class BlockRegression(nn.Module):
    """Inputs are some columns of the blocks. Outputs run from 0 to 1, a column per rating."""

    baseline: torch.Tensor  # The mean input of the best-rated training recordings.

    def __init__(self, columns: slice, hidden: int, ratings: int, attention: bool) -> None:
        super().__init__()
        self.columns, inputs = columns, columns.stop - columns.start
        self.standardise = Standardiser(inputs)
        self.hidden = nn.Linear(inputs, hidden)
        self.output = nn.Linear(hidden, ratings)
        self.attend = nn.Linear(hidden, 1) if attention else None
        self.register_buffer("baseline", torch.zeros(inputs))

    def inputs(self, blocks: np.ndarray) -> torch.Tensor:
        return self.standardise(torch.from_numpy(blocks[:, self.columns]).float())

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Each block's scores, and its share among the blocks on the last axis but one."""
        hidden = self.hidden(inputs).relu()
        attention = self.attend(hidden) if self.attend else torch.zeros_like(hidden[..., :1])
        return self.output(hidden).sigmoid(), attention.softmax(dim=-2)

    @torch.no_grad()
    def predict(self, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One recording's scores: per block, and pooled."""
        scores, shares = self(self.inputs(blocks))
        return scores.numpy(), (scores * shares).sum(dim=0).numpy()

    @torch.no_grad()
    def attribute(self, blocks: np.ndarray) -> np.ndarray:
        """Ratings by inputs. A row sums to the recording's score less that of the baseline.

        Each nonlinearity is replaced by its chord from the baseline, as in DeepLIFT's rescale rule.
        """
        inputs = self.inputs(blocks)
        before, after = self.hidden(self.baseline), self.hidden(inputs)
        hidden_slopes = _chord(before, after, before.relu(), after.relu())
        before, after = self.output(before.relu()), self.output(after.relu())
        slopes = _chord(before, after, before.sigmoid(), after.sigmoid()) * self(inputs)[1]
        per_hidden = slopes.T[:, :, None] * self.output.weight[:, None, :] * hidden_slopes
        return ((per_hidden @ self.hidden.weight) * (inputs - self.baseline)).sum(dim=1).numpy()


def _chord(x0: torch.Tensor, x1: torch.Tensor, y0: torch.Tensor, y1: torch.Tensor) -> torch.Tensor:
    return ((y1 - y0) / (x1 - x0)).nan_to_num(0.0, 0.0, 0.0)


def fit_regression(
    regression: BlockRegression,
    blocks: Sequence[np.ndarray],
    targets: np.ndarray,
    goodness: np.ndarray,
    steps: int,
) -> None:
    """`blocks`, `targets` and `goodness`, which ranks them, have one entry per recording."""
    joined = np.concatenate(blocks)
    regression.standardise.fit(torch.from_numpy(joined[:, regression.columns]).float())
    inputs, wanted = regression.inputs(joined), torch.from_numpy(targets)
    sizes = torch.tensor([len(own) for own in blocks])
    firsts, owners = sizes.cumsum(0) - sizes, torch.repeat_interleave(sizes)
    best = torch.from_numpy(goodness >= np.quantile(goodness, 1 - _BEST_SHARE))
    regression.baseline.copy_(inputs[best[owners]].mean(dim=0))
    # The thesis learns from single blocks. Attention needs several of one recording to weigh.
    pooled = _POOLED_BLOCKS if regression.attend else 1
    optimiser = torch.optim.AdamW(regression.parameters(), weight_decay=_WEIGHT_DECAY)
    for step in range(steps):
        drawn = owners[torch.randint(len(owners), (_BATCH_BLOCKS // pooled, 1))]
        batch = firsts[drawn] + (torch.rand(len(drawn), pooled) * sizes[drawn]).long()
        scores, shares = regression(inputs[batch])
        loss = masked_error((scores * shares).sum(dim=1), wanted[drawn[:, 0]])
        take_step(optimiser, loss, _LEARNING_RATE * warm_cosine(step / steps))
    regression.eval()
