"""Groups of speakers, described and compared; and one speaker's readings, compared."""

import itertools
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from clairvoix.classifier.measures import balanced_accuracy
from clairvoix.config import RatingsConfig
from clairvoix.speakers import SpeakerResult, compare_sittings, in_session_order
from clairvoix.study.cohorts import (
    Cohort,
    Measures,
    by_age,
    by_sex,
    global_measures,
    gradings,
    local_measures,
    speaker_means,
)
from clairvoix.study.rows import Row, columns, corrected
from clairvoix.study.statistics import Pairs, share_above, welch_p_value
from clairvoix.study.visits import Visit

SESSIONS, TASKS = "two sessions", "two tasks"


def describe(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    """Who is in the cohort, and how well the classifier labels their frames."""
    visits = cohort.visits
    confusions = np.sum([visit.confusions for visit in visits], axis=0)
    accuracies = [visit.accepted.balanced_accuracy for visit in visits]
    mean = Pairs(accuracies, accuracies, cohort.speakers).mean(lambda accuracy, _: accuracy)
    row: Row = {
        "speakers": len(set(cohort.speakers)),
        "sittings": len(visits),
        "recordings": sum(visit.accepted.recordings for visit in visits),
        "accepted": sum(visit.accepted.accepted for visit in visits),
        "speech_minutes": sum(visit.accepted.seconds for visit in visits) / 60,
        "frames": int(confusions.sum()),
        "pooled_balanced_accuracy": balanced_accuracy(confusions),
        **columns("mean_balanced_accuracy", mean),
    }
    for name in config.overall:
        rated = [visit.ratings[name] for visit in visits if name in visit.ratings]
        row[f"mean rated {name}"] = fmean(rated) if rated else None
    return [row]


def list_sittings(cohort: Cohort, config: RatingsConfig) -> list[Row]:
    return [
        {"speaker": visit.speaker, "session": visit.accepted.sitting.session}
        | {"group": visit.traits.group, "sex": visit.traits.sex, "age": visit.traits.age}
        | {f"rated {name}": visit.ratings.get(name) for name in config.overall}
        | {f"predicted {name}": value for name, value in visit.accepted.scores.items()}
        | global_measures(visit.accepted)
        | local_measures(visit.accepted)
        for visit in cohort.visits
    ]


def compare_groups(cohort: Cohort, config: RatingsConfig, measures: Measures) -> list[Row]:
    """Welch's t-test between each two groups, with one value per person."""
    rows = []
    splits = gradings(cohort, config) | {"age": by_age(cohort.visits), "sex": by_sex(cohort.visits)}
    for split, groups in splits.items():
        means = {name: speaker_means(visits, measures) for name, visits in groups.items()}
        family = [
            {"by": split, "first": first, "second": second, "measure": measure} | found
            for first, second in itertools.combinations(means, 2)
            for measure, own in means[first].items()
            if (found := _compare(own, means[second].get(measure, {})))
        ]
        rows += corrected(family)
    return rows


def _compare(first: dict[str, float], second: dict[str, float]) -> Row | None:
    # Whoever moved between the groups from one session to the next would be on both sides.
    one, other = (
        np.array([value for who, value in own.items() if who not in opposite])
        for own, opposite in ((first, second), (second, first))
    )
    if not len(one) or not len(other):
        return None
    return {
        "speakers_first": len(one),
        "speakers_second": len(other),
        "mean_first": float(one.mean()),
        "mean_second": float(other.mean()),
        "auc": share_above(one, other),
        "p": welch_p_value(one, other),
    }


def paired_readings(visits: Sequence[Visit]) -> Iterator[tuple[str, SpeakerResult, SpeakerResult]]:
    """One speaker's successive sessions of a task, and each two tasks of a session."""
    measured = in_session_order([v.accepted for v in visits if v.accepted.anps.overall is not None])
    for _, same_speaker in itertools.groupby(measured, lambda own: own.sitting.speaker):
        sittings = list(same_speaker)
        for before, after in itertools.pairwise(sittings):
            if before.sitting.task == after.sitting.task:
                yield SESSIONS, before, after
        for before, after in itertools.combinations(sittings, 2):
            if before.sitting.session == after.sitting.session:
                yield TASKS, before, after


def compare_readings(corpus: str, visits: Sequence[Visit]) -> list[Row]:
    return [
        {"corpus": corpus, "speaker": before.sitting.speaker, "between": between}
        | {"session_first": before.sitting.session, "task_first": before.sitting.task}
        | {"session_second": after.sitting.session, "task_second": after.sitting.task}
        | {"anps": change.measure, "first": change.values[0], "second": change.values[1]}
        | {"intervals_apart": change.marked}
        for between, before, after in paired_readings(visits)
        for change in compare_sittings(before, after)
        if change.kind == "anps"
    ]
