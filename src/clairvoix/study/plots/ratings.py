"""Figures of the ratings, and of what is measured and predicted against them."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clairvoix.config import RatingsConfig, Scale
from clairvoix.scoring.member import FROM_DETECTORS
from clairvoix.scoring.scales import goodness_share
from clairvoix.study.cohorts import ACCURACY, DEVIATION, GLOBAL_ANPS, Cohort, by_group
from clairvoix.study.correlations import measures_for
from clairvoix.study.plots.canvas import COLOURS, GREY, panels, style
from clairvoix.study.rows import method
from clairvoix.study.statistics import Pairs
from clairvoix.study.visits import PREDICTORS, Visit

_MOST_SECONDS = 60


def main_scale(cohort: Cohort, config: RatingsConfig) -> tuple[str, Scale] | None:
    return next(iter(cohort.scales(config).items()), None)


def worst_first(visits: Sequence[Visit], rating: str, scale: Scale) -> list[Visit]:
    """Of those that have the rating."""
    rated = [visit for visit in visits if rating in visit.ratings]
    return sorted(rated, key=lambda visit: float(goodness_share(visit.ratings[rating], scale)))


def describe_scale(rating: str, scale: Scale) -> str:
    return f"{rating} ({scale.high if scale.normal == 'high' else scale.low:g} is normal)"


def rating_pairs(cohort: Cohort, config: RatingsConfig) -> Figure | None:
    """The main rating's distribution, and each other rating against it."""
    if not (main := main_scale(cohort, config)):
        return None
    (rating, scale), (_, *others) = main, cohort.scales(config).items()
    rows, columns = 1 + len(others) // 3, min(3, 1 + len(others))
    figure, grid = panels(f"Ratings: {cohort.title}", rows, columns, (3.5, 3))
    first, *rest = grid.flat
    values = [visit.ratings[rating] for visit in worst_first(cohort.visits, rating, scale)]
    first.hist(values, 10, (scale.low, scale.high), color=COLOURS[0], edgecolor="white")
    first.set(xlabel=describe_scale(rating, scale), ylabel="sittings")
    for axes, (other, own) in zip(rest, others, strict=False):
        values_of_other = [visit.ratings.get(other) for visit in cohort.visits]
        _scatter(axes, cohort, rating, scale, values_of_other, scale.ordinal or own.ordinal)
        axes.set_ylabel(describe_scale(other, own))
    for axes in rest[len(others) :]:
        axes.remove()
    _legend(rest[: len(others)])
    return figure


def spider(cohort: Cohort, config: RatingsConfig) -> Figure | None:
    scales, groups = cohort.scales(config), by_group(cohort.visits) or {"all": cohort.visits}
    if len(scales) < 3:
        return None
    title = f"Mean ratings, from normal (0) to the worst (1)\n{cohort.title}"
    figure, grid = panels(title, 1, 1, (7.5, 5), subplot_kw={"projection": "polar"})
    axes, angles = grid[0, 0], np.linspace(0, 2 * np.pi, len(scales) + 1)
    for number, (group, visits) in enumerate(groups.items()):
        means = []
        for name, scale in scales.items():
            rated = [visit.ratings[name] for visit in visits if name in visit.ratings]
            means.append(1 - goodness_share(rated, scale).mean() if rated else np.nan)
        label = f"{group} ({len(visits)} sittings)"
        axes.plot(angles, [*means, means[0]], label=label, **style(number))
    axes.set_xticks(angles[:-1], list(scales))
    for text, side in zip(axes.get_xticklabels(), np.sin(angles[:-1]).round(3), strict=True):
        text.set_horizontalalignment("right" if side > 0 else "left" if side < 0 else "center")
    axes.set(ylim=(0, 1), theta_offset=np.pi / 2)
    axes.legend(loc="upper left", bbox_to_anchor=(1.05, 1.05))
    return figure


def measure_scatters(cohorts: Sequence[Cohort], config: RatingsConfig) -> Figure | None:
    measures = (ACCURACY, GLOBAL_ANPS, DEVIATION)
    return _scatter_rows("Measures against ratings", cohorts, config, measures, lambda *_: None)


def prediction_scatters(cohorts: Sequence[Cohort], config: RatingsConfig) -> Figure | None:
    def diagonal(axes: Axes, scale: Scale) -> None:
        axes.plot(*[(scale.low, scale.high)] * 2, color=GREY, zorder=0)

    return _scatter_rows("Predictions against ratings", cohorts, config, [*PREDICTORS], diagonal)


def scores_per_second(cohort: Cohort, config: RatingsConfig) -> Figure | None:
    """For the worst, the median and the best rated sitting."""
    if not (main := main_scale(cohort, config)):
        return None
    (rating, scale), name = main, FROM_DETECTORS + main[0]
    visits = [v for v in worst_first(cohort.visits, rating, scale) if name in v.accepted.scores]
    if not visits:
        return None
    chosen = [visits[n] for n in sorted({0, len(visits) // 2, len(visits) - 1})]
    title = f"Predicted {rating}, second by second: {cohort.title}"
    figure, grid = panels(title, len(chosen), 1, (9, 2), sharex=True)
    margin = (scale.high - scale.low) / 20
    for axes, visit in zip(grid.flat, chosen, strict=True):
        accepted = [own for own in visit.recordings if own.status == "accepted"]
        scores = [block.scores[name] for own in accepted for block in own.timeline][:_MOST_SECONDS]
        axes.plot(range(1, len(scores) + 1), scores, ".-", color=COLOURS[0], label="each second")
        axes.axhline(visit.accepted.scores[name], color=COLOURS[0], ls=":", label="whole sitting")
        axes.axhline(visit.ratings[rating], color=COLOURS[1], ls="--", label="listeners")
        axes.set(title=sitting_name(visit), ylim=(scale.low - margin, scale.high + margin))
    grid[-1, 0].set_xlabel(f"second of speech (the first {_MOST_SECONDS} at most)")
    grid[0, 0].legend(ncols=3)
    return figure


def sitting_name(visit: Visit) -> str:
    speaker, session, _ = visit.accepted.sitting
    return f"{speaker} ({session})" if session else speaker


def _scatter_rows(
    title: str,
    cohorts: Sequence[Cohort],
    config: RatingsConfig,
    measures: Sequence[str],
    decorate: Callable[[Axes, Scale], None],
) -> Figure | None:
    """A row for each cohort that has any of the measures, against its main rating."""
    rows = []
    for cohort in cohorts:
        if main := main_scale(cohort, config):
            found = [measures_for(visit.accepted, main[0]) for visit in cohort.visits]
            values = np.array([[own[measure] for own in found] for measure in measures], float)
            if not np.isnan(values).all():
                rows.append((cohort, *main, values))
    if not rows:
        return None
    title = ": ".join(filter(None, (title, cohorts[0].corpus)))
    figure, grid = panels(title, len(rows), len(measures), (3.6, 2.9))
    for line, (cohort, rating, scale, values) in zip(grid, rows, strict=True):
        for axes, measure, own in zip(line, measures, values, strict=True):
            if np.isnan(own).all():
                axes.remove()
                continue
            _scatter(axes, cohort, rating, scale, own.tolist(), scale.ordinal)
            decorate(axes, scale)
            heading = f"task {cohort.task}, " * bool(cohort.task) + cohort.set
            axes.set(ylabel=measure, title=f"{heading}\n{axes.get_title()}")
        _legend([axes for axes in line if axes in figure.axes])
    return figure


def _scatter(
    axes: Axes, cohort: Cohort, rating: str, scale: Scale, values: list[float | None], ranked: bool
) -> None:
    x = np.array([visit.ratings.get(rating) for visit in cohort.visits], float)
    y, groups = np.array(values, float), np.array([v.traits.group for v in cohort.visits])
    for number, group in enumerate([*by_group(cohort.visits), ""]):
        if (own := groups == group).any():
            label = group or "no group"
            axes.plot(x[own], y[own], ls="", markersize=4, alpha=0.8, label=label, **style(number))
    pairs = Pairs(x, y, cohort.speakers)
    r = pairs.correlation(ranked).value
    found = "" if r is None else f"{method(ranked)} r = {r:.2f}, "
    axes.set(title=f"{found}n = {pairs.n}", xlabel=describe_scale(rating, scale))
    axes.locator_params(nbins=5)


def _legend(scatters: Sequence[Axes]) -> None:
    if scatters and scatters[0].get_legend_handles_labels()[1] != ["no group"]:
        scatters[0].legend()
