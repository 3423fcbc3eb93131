"""Figures of each speaker's phonetic features: ANPS, and what the features add to a score."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clairvoix.config import RatingsConfig
from clairvoix.scoring.member import FROM_DETECTORS
from clairvoix.speakers import SpeakerResult
from clairvoix.study.cohorts import (
    GLOBAL_ANPS,
    Cohort,
    by_age,
    by_group,
    by_sex,
    global_measures,
    gradings,
    speaker_means,
)
from clairvoix.study.groups import paired_readings
from clairvoix.study.plots.canvas import boxes, colour_bar, heat_map, panels
from clairvoix.study.plots.ratings import describe_scale, main_scale, sitting_name, worst_first
from clairvoix.study.visits import Visit

_MOST_NAMES, _MOST_PAIRS = 60, 20
_ANPS_LABEL = "ANPS (grey: not measured)"


def anps_map(cohort: Cohort, config: RatingsConfig, per_layer: bool = False) -> Figure | None:
    visits = _in_order(cohort, config, [v for v in cohort.visits if v.confusions.any()])
    if not visits:
        return None
    scores = [visit.accepted.anps for visit in visits]
    maps = {"": [own.values for own in scores]}
    if per_layer:
        maps = {layer: [own.layers[layer] for own in scores] for layer in scores[0].layers}
    figure, grid = panels(f"ANPS: {cohort.title}", len(maps), 1, (11, 5), sharex=True)
    for axes, (layer, columns) in zip(grid.flat, maps.items(), strict=True):
        values = [[column[name] for column in columns] for name in columns[0]]
        colour_bar(axes, heat_map(axes, values, list(columns[0]), "viridis", (0, 1)), _ANPS_LABEL)
        axes.set_ylabel(layer)
        _mark_groups(axes, visits)
    _name_sittings(grid[-1, 0], cohort, config, visits)
    return figure


def attribution_map(cohort: Cohort, config: RatingsConfig) -> Figure | None:
    if not (main := main_scale(cohort, config)):
        return None
    name = FROM_DETECTORS + main[0]
    visits = _in_order(cohort, config, [v for v in cohort.visits if name in v.accepted.attribution])
    if not visits:
        return None
    columns = [visit.accepted.attribution[name] for visit in visits]
    points = np.array([[column[feature] for column in columns] for feature in columns[0]])
    title = f"What each feature adds to the predicted {main[0]}: {cohort.title}"
    figure, ((axes,),) = panels(title, 1, 1, (11, 5))
    reach = float(abs(points).max()) or 1.0
    colours = "berlin_r" if main[1].normal == "high" else "berlin"  # Red is toward impairment.
    image = heat_map(axes, points, list(columns[0]), colours, (-reach, reach))
    colour_bar(axes, image, "points, against the best-rated speech")
    _mark_groups(axes, visits)
    _name_sittings(axes, cohort, config, visits)
    return figure


def group_boxes(cohort: Cohort, config: RatingsConfig) -> Figure | None:
    splits = {name: own for name, own in gradings(cohort, config).items() if len(own) > 1}
    traits = {"age": by_age(cohort.visits), "sex": by_sex(cohort.visits)}
    splits = splits or {name: own for name, own in traits.items() if len(own) > 1}
    if not splits or all(visit.accepted.anps.overall is None for visit in cohort.visits):
        return None
    title = f"ANPS by group, a point per person: {cohort.title}"
    figure, grid = panels(title, len(splits), 3, (3.6, 3), sharey=True)
    for line, (split, groups) in zip(grid, splits.items(), strict=True):
        means = {name: speaker_means(visits, global_measures) for name, visits in groups.items()}
        for axes, measure in zip(line, (GLOBAL_ANPS, "vowel ANPS", "consonant ANPS"), strict=True):
            values = {name: list(own.get(measure, {}).values()) for name, own in means.items()}
            boxes(axes, {f"{name}\n({len(own)})": own for name, own in values.items()})
            axes.set(title=measure, xlabel=split)
    return figure


def two_readings(corpus: str, visits: Sequence[Visit]) -> Figure | None:
    """A row for two sessions of a task, and one for two tasks of a session."""
    kinds: dict[str, list[SpeakerResult]] = {}
    for between, *pair in paired_readings(visits):
        kinds.setdefault(between, []).extend(pair)
    if not kinds:
        return None
    title = ": ".join(filter(None, ("One speaker's ANPS in two readings", corpus)))
    figure, grid = panels(title, len(kinds), 2, (6, 5), width_ratios=(2, 1))
    for (left, right), (between, sides) in zip(grid, kinds.items(), strict=True):
        names, shown = list(sides[0].anps.values), sides[: 2 * _MOST_PAIRS]
        values = np.array([list(own.anps.values.values()) for own in sides], float).T
        image = heat_map(left, values[:, : len(shown)], names, "viridis", (0, 1))
        colour_bar(left, image, _ANPS_LABEL)
        labels = [" ".join(filter(None, own.sitting)) for own in shown]
        left.set_xticks(range(len(shown)), labels, rotation=90, fontsize=7)
        left.vlines(np.arange(2, len(shown), 2) - 0.5, -0.5, len(names) - 0.5, "white", lw=3)
        left.set_title(f"{between}: {len(shown) // 2} of {len(sides) // 2} pairs")
        gaps = [own[~np.isnan(own)] for own in abs(values[:, ::2] - values[:, 1::2])]
        right.boxplot(gaps, positions=range(len(names)), orientation="horizontal")
        right.set(ylim=left.get_ylim(), yticks=[], xlabel="absolute difference, over all pairs")
    return figure


def _in_order(cohort: Cohort, config: RatingsConfig, visits: list[Visit]) -> list[Visit]:
    """Each diagnosis, then the controls; within each, from the worst rated to the unrated."""
    if main := main_scale(cohort, config):
        visits = worst_first(visits, *main) + [v for v in visits if main[0] not in v.ratings]
    return sorted(visits, key=lambda visit: (not visit.is_patient, visit.traits.group))


def _mark_groups(axes: Axes, visits: list[Visit]) -> None:
    groups = [visit.traits.group for visit in visits]
    for group, own in by_group(visits).items():
        first = groups.index(group)
        axes.text(first + (len(own) - 1) / 2, -0.7, group, ha="center", va="bottom")
        if first:
            axes.axvline(first - 0.5, color="white", lw=3)


def _name_sittings(axes: Axes, cohort: Cohort, config: RatingsConfig, visits: list[Visit]) -> None:
    main = main_scale(cohort, config)
    places = range(0, len(visits), 1 + len(visits) // _MOST_NAMES)
    labels = []
    for visit in (visits[place] for place in places):
        rating = visit.ratings.get(main[0]) if main else None
        labels.append(sitting_name(visit) + ("" if rating is None else f": {rating:.1f}"))
    axes.set_xticks(places, labels, rotation=90, fontsize=7)
    axes.set_xlabel(f"speaker (session): {describe_scale(*main)}" if main else "speaker (session)")
