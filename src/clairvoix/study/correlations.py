"""Speakers' measures against their ratings, and the ratings against each other."""

import itertools
from collections.abc import Sequence

from clairvoix.config import RatingsConfig, Scale
from clairvoix.speakers import SpeakerResult
from clairvoix.study.cohorts import (
    RISING_WITH_IMPAIRMENT,
    Cohort,
    global_measures,
    local_measures,
)
from clairvoix.study.rows import Row, columns, corrected, method
from clairvoix.study.statistics import Pairs
from clairvoix.study.visits import PREDICTORS

_Values = Sequence[float | None]


def measures_for(speaker: SpeakerResult, rating: str) -> dict[str, float | None]:
    """The global measures, and the predictions of this rating."""
    predicted = {name: speaker.scores.get(prefix + rating) for name, prefix in PREDICTORS.items()}
    return global_measures(speaker) | predicted


def correlate_measures(cohort: Cohort, config: RatingsConfig, local: bool = False) -> list[Row]:
    """Each global measure, or else each local ANPS, against every rating."""
    rows = []
    for rating, scale in cohort.scales(config).items():
        rated = [visit.ratings.get(rating) for visit in cohort.visits]
        accepted, with_rejected = (
            [local_measures(own) if local else measures_for(own, rating) for own in side]
            for side in zip(*((v.accepted, v.with_rejected) for v in cohort.visits), strict=True)
        )
        for measure in dict.fromkeys(name for own in accepted for name in own):
            values, all_values = ([m.get(measure) for m in s] for s in (accepted, with_rejected))
            row: Row = {"measure": measure, "rating": rating, "expected": _expected(measure, scale)}
            row |= _correlate(cohort, values, rated, scale.ordinal)
            # Structures are measured on accepted recordings alone, so they have no such value.
            included = Pairs(all_values, rated, cohort.speakers)
            row["r_with_rejected"] = included.correlation(scale.ordinal).value
            row["n_with_rejected"] = included.n
            if row["n"] or included.n:
                rows.append(row)
    return corrected(rows)


def correlate_ratings(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    rows = []
    for (first, one), (second, other) in itertools.combinations(cohort.scales(config).items(), 2):
        x, y = ([visit.ratings.get(name) for visit in cohort.visits] for name in (first, second))
        row = {"rating": first, "other": second, "expected": _sign(one.normal == other.normal)}
        rows.append(row | _correlate(cohort, x, y, one.ordinal or other.ordinal))
    return corrected(rows)


def _correlate(cohort: Cohort, x: _Values, y: _Values, ranked: bool) -> Row:
    pairs = Pairs(x, y, cohort.speakers)
    r = pairs.correlation(ranked)
    of_patients = [own if v.is_patient else None for own, v in zip(x, cohort.visits, strict=True)]
    patients = Pairs(of_patients, y, cohort.speakers)
    return {
        "method": method(ranked),
        "n": pairs.n,
        "speakers": pairs.speakers,
        **columns("r", r),
        "p": pairs.p_value(r.value, ranked),
        "p_holm": None,
        "r_patients": patients.correlation(ranked).value,
        "n_patients": patients.n,
    }


def _expected(measure: str, scale: Scale) -> str:
    """The sign that r has if the measure agrees with the listeners."""
    rising = measure in RISING_WITH_IMPAIRMENT
    return _sign(measure in PREDICTORS or rising == (scale.normal == "low"))


def _sign(positive: bool) -> str:
    return "positive" if positive else "negative"
