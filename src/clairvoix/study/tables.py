"""Every table of the study, by the name of its file."""

from collections.abc import Callable, Sequence

import numpy as np

from clairvoix.config import Config, RatingsConfig
from clairvoix.study import correlations, groups, predictions
from clairvoix.study.cohorts import Cohort, global_measures, local_measures
from clairvoix.study.rows import Row

Tables = dict[str, list[Row]]
PER_SPEAKER = ("sittings", "two_readings")
_BANDS = 5


def make_tables(cohorts: Sequence[Cohort], config: Config) -> Tables:
    """A table is empty if the corpora lack what it needs."""
    scales, poor_below = config.ratings, config.scoring.poor_below
    subsets = [subset for cohort in cohorts for subset in cohort.subsets()]

    def over(
        chosen: Sequence[Cohort], analyse: Callable[..., list[Row]], *more: object
    ) -> list[Row]:
        return [cohort.key | row for cohort in chosen for row in analyse(cohort, scales, *more)]

    return {
        "cohorts": over(subsets, groups.describe),
        "sittings": over(cohorts, groups.list_sittings),
        "rejections": over(cohorts, rejections_by_band),
        "correlations": over(subsets, correlations.correlate_measures),
        "local_correlations": over(subsets, correlations.correlate_measures, True),
        "rating_correlations": over(subsets, correlations.correlate_ratings),
        "groups": over(cohorts, groups.compare_groups, global_measures),
        "local_groups": over(cohorts, groups.compare_groups, local_measures),
        "scores": over(subsets, predictions.score_errors),
        "mispronunciations": over(subsets, predictions.mispronunciations, poor_below),
        "judges": over(cohorts, predictions.judges_agreement),
        "two_readings": [
            row
            for corpus in dict.fromkeys(cohort.corpus for cohort in cohorts)
            for row in groups.compare_readings(
                corpus, [v for cohort in cohorts if cohort.corpus == corpus for v in cohort.visits]
            )
        ],
    }


def rejections_by_band(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    """For each fifth of each scale: its recordings, and how many were not accepted."""
    rows = []
    for name, scale in cohort.scales(config).items():
        edges = np.linspace(scale.low, scale.high, _BANDS + 1)
        counts = np.zeros((_BANDS, 2), dtype=int)
        for own in (own for visit in cohort.visits for own in visit.recordings):
            if name in own.ratings:
                band = np.searchsorted(edges[1:-1], own.ratings[name])
                counts[band] += (1, own.status != "accepted")
        rows += [
            {"rating": name, "band": f"{'over ' * bool(n)}{edges[n]:g} to {edges[n + 1]:g}"}
            | {"recordings": total, "not_accepted": unfit}
            for n, (total, unfit) in enumerate(counts.tolist())
        ]
    return rows
