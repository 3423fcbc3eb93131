"""One member of the ensemble: a scorer and the regressions, trained on the same speakers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from clairvoix.config import Config, RatingsConfig, Scale
from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Sitting
from clairvoix.scoring.gop import PhoneFacts
from clairvoix.scoring.regression import BlockRegression, fit_regression
from clairvoix.scoring.scales import goodness_share, to_unit
from clairvoix.scoring.scorer import Levels, Scorer, fit_scorer

SCORER, FROM_DETECTORS, FROM_LOGITS = PREFIXES = ("", "regression_", "logit_regression_")


@dataclass(frozen=True)
class Example:
    """What a predictor reads of a recording."""

    sitting: Sitting
    seconds: float  # Of speech.
    blocks: np.ndarray
    block_times: np.ndarray
    facts: PhoneFacts | None  # None without a prompt.
    rating: Rating = Rating()
    wrong_word: int | None = None  # In a made example, the position where another word was said.


@dataclass(frozen=True)
class Shapes:
    phones: int
    detectors: int
    embedding: int


class Member(nn.Module):
    def __init__(self, shapes: Shapes, config: Config) -> None:
        super().__init__()
        self.scales, settings = config.ratings, config.scoring
        ratings, attention = len(self.scales.overall), settings.pooling == "attention"
        words = 2 + len(self.scales.word_aspects)
        self.scorer = Scorer(
            shapes.phones, shapes.embedding, words, ratings, settings.scorer_hidden
        )
        logits = slice(shapes.detectors, shapes.detectors + shapes.phones)
        # A regression of each hidden size: the ensemble chooses among them.
        candidates = [
            *((FROM_DETECTORS, slice(0, shapes.detectors), n) for n in settings.regression_hidden),
            *((FROM_LOGITS, logits, n) for n in settings.logit_regression_hidden),
        ]
        self.prefixes = [prefix for prefix, _, _ in candidates]
        self.regressions = [BlockRegression(c, n, ratings, attention) for _, c, n in candidates]
        self.registered = nn.ModuleList(self.regressions)

    def fit(self, examples: Sequence[Example], config: Config) -> None:
        rated = [e for e in examples if len(e.blocks) and e.rating.overall]
        for regression in self.regressions if rated else ():
            overall = np.array([overall_targets(e.rating, self.scales) for e in rated])
            goodness = np.array([self._goodness(example.rating) for example in rated])
            blocks = [example.blocks for example in rated]
            fit_regression(regression, blocks, overall, goodness, config.scoring.regression_steps)
        prompted = [(e.facts, level_targets(e, self.scales)) for e in examples if e.facts]
        if prompted:
            facts, targets = zip(*prompted, strict=True)
            fit_scorer(self.scorer, facts, targets, config.scoring.scorer_steps)
        self.eval()

    def predict_overall(self, examples: Sequence[Example]) -> np.ndarray:
        """Examples by the scorer and each regression, by ratings; NaN where one has no input."""
        shape = (len(examples), 1 + len(self.regressions), len(self.scales.overall))
        predictions = np.full(shape, np.nan, np.float32)
        for row, example in zip(predictions, examples, strict=True):
            if len(example.blocks):
                row[1:] = [regression.predict(example.blocks)[1] for regression in self.regressions]
                if example.facts:
                    row[0] = self.scorer.predict([example.facts]).overall[0].numpy()
        return predictions

    def _goodness(self, rating: Rating) -> float:
        scales = self.scales.overall
        return float(np.mean([goodness_share(v, scales[k]) for k, v in rating.overall.items()]))


def overall_targets(rating: Rating, scales: RatingsConfig) -> np.ndarray:
    units = [to_unit(rating.overall.get(name), scale) for name, scale in scales.overall.items()]
    return np.array(units, np.float32)


def level_targets(example: Example, scales: RatingsConfig) -> Levels:
    assert example.facts is not None
    rating, words = example.rating, int(example.facts.positions[-1]) + 1
    columns = [(rating.words, scales.word)]
    columns += [(rating.word_aspects.get(name), own) for name, own in scales.word_aspects.items()]
    wrong = torch.zeros(words)
    if example.wrong_word is not None:
        wrong[example.wrong_word] = 1
    return Levels(
        _units(rating.phones, len(example.facts.phones), scales.phone),
        torch.stack([*(_units(values, words, scale) for values, scale in columns), wrong], dim=1),
        torch.from_numpy(overall_targets(rating, scales))[None],
    )


def _units(values: list[float] | None, count: int, scale: Scale | None) -> torch.Tensor:
    if values is None or scale is None or len(values) != count:
        return torch.full((count,), torch.nan)
    return torch.from_numpy(to_unit(values, scale))
