"""The scorer and the thesis's regression together: training them by speaker, and using them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from clairvoix.config import Config, Scale
from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Sitting
from clairvoix.errors import UserError
from clairvoix.interpret.ncd import Detectors
from clairvoix.reading.reading import Reading, SkippedWord
from clairvoix.scoring.gop import PhoneFacts
from clairvoix.scoring.regression import BlockRegression, fit_regression, regression_columns
from clairvoix.scoring.scales import from_unit, to_unit, worst
from clairvoix.scoring.scorer import Levels, Scorer, fit_scorer

REGRESSION_PREFIX = "regression_"


@dataclass(frozen=True)
class Example:
    sitting: Sitting
    blocks: np.ndarray
    facts: PhoneFacts | None  # None without a prompt.
    rating: Rating


class Predictor(nn.Module):
    learnt: torch.Tensor  # Whether any phone, any word, then each overall rating was in training.

    def __init__(self, detectors: list[Detectors], phones: int, config: Config) -> None:
        super().__init__()
        self.scales = config.ratings
        ratings = len(self.scales.overall)
        columns = regression_columns(detectors, phones, config.scoring)
        self.regression = BlockRegression(columns, ratings, config.scoring)
        self.scorer = Scorer(phones, ratings, config.scoring)
        self.register_buffer("learnt", torch.zeros(2 + 2 * ratings, dtype=torch.bool))

    @property
    def score_names(self) -> list[str]:
        names = [
            prefix + name for prefix in ("", REGRESSION_PREFIX) for name in self.scales.overall
        ]
        return [name for name, known in zip(names, self.learnt[2:], strict=True) if known]

    def fit(self, examples: Sequence[Example], config: Config) -> None:
        spoken = [example for example in examples if len(example.blocks)]
        if not spoken:
            raise UserError("no accepted recording has a rating to learn from")
        ratings = len(self.scales.overall)
        overall = np.array([self._overall_targets(example.rating) for example in spoken])
        blocks = [example.blocks for example in spoken]
        fit_regression(
            self.regression, blocks, overall, _numbered(spoken), config.scoring.regression_steps
        )
        self.learnt[2 + ratings :] = torch.from_numpy(~np.isnan(overall).all(axis=0))
        prompted = [example for example in examples if example.facts]
        facts = [example.facts for example in prompted if example.facts]
        if facts:
            targets = [self._targets(e.rating, f) for e, f in zip(prompted, facts, strict=True)]
            fit_scorer(
                self.scorer, facts, targets, _numbered(prompted), config.scoring.scorer_steps
            )
            missing = [
                [np.isnan(t.phones).all(), np.isnan(t.words).all(), *np.isnan(t.overall)]
                for t in targets
            ]
            self.learnt[: 2 + ratings] = torch.from_numpy(~np.all(missing, axis=0))
        self.eval()

    def score(
        self, reading: Reading, blocks: np.ndarray, facts: PhoneFacts | None
    ) -> dict[str, float]:
        """Writes the word and phone scores into the reading, and returns the overall ones."""
        phones_learnt, words_learnt, *learnt = self.learnt.tolist()
        names = list(self.scales.overall)
        scores: dict[str, float] = {}
        if facts:
            levels = self.scorer.predict(facts)
            if len(blocks):  # Without any speech there is nothing to give a score to.
                scores |= self._named("", levels.overall, learnt[: len(names)])
            phone_scores = iter(levels.phones)
            for entry, word_score in zip(reading.by_position, levels.words, strict=True):
                missed = isinstance(entry, SkippedWord)
                entry.score = _scaled(
                    word_score, self.scales.word if words_learnt else None, missed
                )
                for phone in entry.phones:
                    scale = self.scales.phone if phones_learnt else None
                    phone.score = _scaled(next(phone_scores), scale, missed)
        if len(blocks):
            means = self.regression.predict(blocks).mean(axis=0)
            scores |= self._named(REGRESSION_PREFIX, means, learnt[len(names) :])
        return scores

    def _named(self, prefix: str, values: np.ndarray, learnt: list[bool]) -> dict[str, float]:
        rows = zip(self.scales.overall.items(), values, learnt, strict=True)
        return {
            prefix + name: from_unit(value, scale) for (name, scale), value, known in rows if known
        }

    def _overall_targets(self, rating: Rating) -> np.ndarray:
        scales = self.scales.overall.items()
        return np.array(
            [to_unit(rating.overall.get(name), scale) for name, scale in scales], np.float32
        )

    def _targets(self, rating: Rating, facts: PhoneFacts) -> Levels:
        return Levels(
            _level_targets(rating.phones, len(facts.phones), self.scales.phone),
            _level_targets(rating.words, facts.positions[-1] + 1, self.scales.word),
            self._overall_targets(rating),
        )


def assign_folds(speakers: Iterable[str], folds: int, seed: int) -> dict[str, int]:
    """Each speaker's fold. All of a person's sessions and tasks stay together."""
    names = sorted(set(speakers))
    order = np.random.default_rng(seed).permutation(len(names))
    return {name: int(rank) % folds for name, rank in zip(names, order, strict=True)}


def _level_targets(values: list[float] | None, count: int, scale: Scale | None) -> np.ndarray:
    if values is None or scale is None or len(values) != count:
        return np.full(count, np.nan, dtype=np.float32)
    return to_unit(values, scale)


def _scaled(value: float, scale: Scale | None, missed: bool) -> float | None:
    if scale is None:
        return None
    # Corpora hold few skipped words, so the scorer's own guess for one would be too kind.
    return worst(scale) if missed else from_unit(value, scale)


def _numbered(examples: Sequence[Example]) -> np.ndarray:
    numbers: dict[Sitting, int] = {}
    return np.array([numbers.setdefault(example.sitting, len(numbers)) for example in examples])
