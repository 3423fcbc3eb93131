"""Predicted scores against the ratings at every level, and the judges against each other."""

import itertools
from collections.abc import Iterator

import numpy as np

from clairvoix.config import RatingsConfig
from clairvoix.scoring.scales import goodness_share
from clairvoix.study.cohorts import Cohort
from clairvoix.study.rows import Row, columns, method
from clairvoix.study.statistics import Pairs
from clairvoix.study.visits import Target, scale_of, stack_judges

_LEVELS = ("phone", "word", "block", "recording", "speaker")


def score_errors(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    rows = []
    for target, table, speakers in _scored(cohort):
        ratings, scores, covered = table.T
        pairs, with_interval = Pairs(scores, ratings, speakers), Pairs(covered, ratings, speakers)
        ranked = scale_of(config, target.level, target.rating).ordinal
        rows.append(
            target._asdict()
            | {"n": pairs.n, "unscored": len(table) - pairs.n, "speakers": pairs.speakers}
            | _agreement(pairs, ranked)
            | columns("mae", pairs.mean(lambda x, y: abs(x - y)))
            | columns("slope", pairs.slope())
            | columns("coverage", with_interval.mean(lambda inside, _: inside))
            | {"n_with_interval": with_interval.n}
        )
    return rows


def mispronunciations(cohort: Cohort, config: RatingsConfig, poor_below: float) -> list[Row]:
    """How well a poor score finds the phones and words that were rated as poor."""
    rows = []
    for target, table, speakers in _scored(cohort):
        if target.level in ("phone", "word"):
            pairs = Pairs(table[:, 1], table[:, 0], speakers)
            scale = scale_of(config, target.level, target.rating)
            flagged, poor = (
                (goodness_share(values, scale) < poor_below).astype(float)
                for values in (pairs.x, pairs.y)
            )
            rows.append(
                target._asdict()
                | {"n": pairs.n, "rated_poor": int(poor.sum()), "scored_poor": int(flagged.sum())}
                | columns("precision", pairs.ratio(flagged * poor, flagged))
                | columns("recall", pairs.ratio(flagged * poor, poor))
                | columns("f1", pairs.ratio(2 * flagged * poor, flagged + poor))
            )
    return rows


def judges_agreement(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    """Pooled over the judges, so one who is harsher than the rest lowers it."""
    rows = []
    keys = dict.fromkeys(key for visit in cohort.visits for key in visit.judged)
    for level, rating in sorted(keys, key=lambda key: _LEVELS.index(key[0])):
        if level == "recording" and not cohort.rates_recordings:
            continue
        visits = [visit for visit in cohort.visits if (level, rating) in visit.judged]
        tables = [visit.judged[level, rating] for visit in visits]
        table, speakers = stack_judges(tables), _owners([v.speaker for v in visits], tables)
        given = ~np.isnan(table)
        counts = given.sum(axis=1, keepdims=True)
        if not (items := int((counts > 1).sum())):
            continue
        first, second = np.array(list(itertools.permutations(range(table.shape[1]), 2))).T
        others = (np.nansum(table, axis=1, keepdims=True) - table) / np.where(
            counts > 1, counts - 1, np.nan
        )
        for against, x, y in (
            ("another judge", table[:, first], table[:, second]),
            ("the others' mean", table, others),
        ):
            pairs = Pairs(x.ravel(), y.ravel(), speakers.repeat(x.shape[1]))
            row: Row = {"level": level, "rating": rating, "against": against}
            row |= {"judges": int(given.any(axis=0).sum()), "n": items, "speakers": pairs.speakers}
            rows.append(row | _agreement(pairs, scale_of(config, level, rating).ordinal))
    return rows


def _agreement(pairs: Pairs, ranked: bool) -> Row:
    r, mse = pairs.correlation(ranked), pairs.mean(lambda x, y: (x - y) ** 2)
    return {"method": method(ranked)} | columns("r", r) | columns("mse", mse)


def _scored(cohort: Cohort) -> Iterator[tuple[Target, np.ndarray, np.ndarray]]:
    """Each target that has any score, with all of its rated items and their speakers."""
    targets = dict.fromkeys(target for visit in cohort.visits for target in visit.scored)
    for target in sorted(targets, key=lambda target: _LEVELS.index(target.level)):
        visits = [visit for visit in cohort.visits if target in visit.scored]
        tables = [visit.scored[target] for visit in visits]
        table = np.vstack(tables)
        if not np.isnan(table[:, 1]).all():
            yield target, table, _owners([visit.speaker for visit in visits], tables)


def _owners(speakers: list[str], tables: list[np.ndarray]) -> np.ndarray:
    """A number for the speaker of each row of the tables."""
    return np.unique(speakers, return_inverse=True)[1].repeat([len(table) for table in tables])
