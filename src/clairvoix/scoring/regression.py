"""The thesis's regression: from one-second blocks of activations to a rating, with no prompt."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from clairvoix.classifier.evidence import NEURONS
from clairvoix.config import ScoringConfig
from clairvoix.interpret.ncd import Detectors
from clairvoix.networks import take_step, warm_cosine
from clairvoix.scoring.scales import Calibration, Standardiser, masked_error

_BATCH_BLOCKS = 256
_LEARNING_RATE, _WEIGHT_DECAY = 0.001, 0.5


def regression_columns(detectors: list[Detectors], phones: int, config: ScoringConfig) -> list[int]:
    """Which of a block's values the regression reads. Without any detector, the logits serve."""
    neurons = sorted({neuron for feature in detectors for neuron in feature.neurons})
    if neurons and config.regression_input == "detectors":
        return neurons
    return list(range(NEURONS, NEURONS + phones))


class BlockRegression(nn.Module):
    def __init__(self, columns: list[int], ratings: int, config: ScoringConfig) -> None:
        super().__init__()
        self.columns = columns
        self.standardise = Standardiser(len(columns))
        self.layers = nn.Sequential(
            nn.Linear(len(columns), config.regression_hidden),
            nn.ReLU(),
            nn.Linear(config.regression_hidden, ratings),
            nn.Sigmoid(),
        )
        self.calibrate = Calibration(ratings)

    def inputs(self, blocks: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(blocks[:, self.columns].astype(np.float32))

    @torch.no_grad()
    def predict(self, blocks: np.ndarray) -> np.ndarray:
        """Blocks by ratings, from about 0 to 1. An utterance's score is their mean."""
        scores = self.calibrate(self.layers(self.standardise(self.inputs(blocks))))
        return np.asarray(scores)


def fit_regression(
    regression: BlockRegression,
    blocks: Sequence[np.ndarray],
    targets: np.ndarray,
    sittings: np.ndarray,
    steps: int,
) -> None:
    """`blocks`, `targets` and `sittings` have one entry per utterance."""
    inputs = regression.inputs(np.concatenate(blocks))
    regression.standardise.fit(inputs)
    inputs = regression.standardise(inputs)
    wanted = torch.from_numpy(np.repeat(targets, [len(own) for own in blocks], axis=0))
    optimiser = torch.optim.AdamW(regression.parameters(), weight_decay=_WEIGHT_DECAY)
    for step in range(steps):
        batch = torch.randint(len(inputs), (_BATCH_BLOCKS,))
        loss = masked_error(regression.layers(inputs[batch]), wanted[batch])
        take_step(optimiser, loss, _LEARNING_RATE * warm_cosine(step / steps))
    regression.eval()
    fitted = np.array([regression.predict(own).mean(axis=0) for own in blocks])
    regression.calibrate.fit(fitted, targets, sittings)
