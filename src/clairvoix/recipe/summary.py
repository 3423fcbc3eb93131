"""RESULTS.md."""

from collections import Counter
from collections.abc import Sequence

from clairvoix.classifier.network import DETECTOR_LAYERS, UNITS
from clairvoix.data.files import read_json
from clairvoix.data.tables import markdown_table
from clairvoix.reading.result import Result
from clairvoix.recipe.evaluation import Agreement, Figure, rejections_by_band
from clairvoix.recipe.layout import EVALUATION
from clairvoix.recipe.work import Work

_METHOD = """\
Each r is Pearson's, first over accepted recordings, then with the rejected ones included.
A speaker's rating and predicted score are the means over their recordings, per session and task.
The scorer reads the aligned prompt; the block regression is the thesis's, and reads only the sound.
Cross-validation has {folds} folds that share no speaker. Its figures cannot be compared with
published figures on a test set."""


def headline(work: Work, figures: dict[str, list[Figure]]) -> str:
    """The table that a recipe prints when it ends."""
    reference = read_json(work.root / EVALUATION)
    detectors = work.model.reference.detectors
    rows = [
        (
            "Balanced accuracy: {frames} frames of {speakers} unseen speakers".format(**reference),
            f"{reference['balanced_accuracy']:.1%}",
        ),
        (
            "Signed features with detectors",
            f"{sum(bool(d.neurons) for d in detectors)} of {len(detectors)}",
        ),
    ]
    main = next(iter(work.config.ratings.overall), None)
    rows += [
        (f"r with speakers' {main}: {figure.measure} ({group})", _r(figure.accepted))
        for group, own in figures.items()
        for figure in own
        if (figure.level, figure.rating) == ("speaker", main)
    ]
    return markdown_table(("Measure", "Synthetic speech" if work.model.notice else "Value"), rows)


def write_up(
    work: Work, results: Sequence[Result], figures: dict[str, list[Figure]], note: str
) -> str:
    model = work.model
    parts = [
        f"# Results{work.synthetic_mark}",
        model.notice,
        note,
        headline(work, figures),
        "## Data",
    ]
    parts.append(
        markdown_table(("Set", "Corpus, without test speakers"), model.card.trained_on.items())
    )
    counts = Counter(result.status for result in results)
    parts.append(
        f"Of all {len(results)} rated recordings, {counts['accepted']} were accepted, "
        f"{counts['rejected']} rejected, and {counts['error']} had errors."
    )
    for name, scale in list(work.config.ratings.overall.items())[:1]:
        bands = rejections_by_band(results, work.ratings, name, scale)
        parts.append(markdown_table((f"Rated {name}", "Recordings", "Not accepted"), bands))
    if any(figures.values()):
        parts += [f"## Agreement with listeners{work.synthetic_mark}"]
        parts += [_METHOD.format(folds=work.config.scoring.folds)]
    for group, own in figures.items():
        rows = [
            (
                f.level,
                f.rating,
                f.measure,
                _r(f.accepted),
                f.accepted.n,
                _r(f.with_rejected),
                f.with_rejected.n,
            )
            for f in own
        ]
        header = ("Level", "Rating", "Measure", "r", "n", "r with rejected", "n")
        parts += [f"### {group.capitalize()}", markdown_table(header, rows)] if rows else []
    detectors = [
        (
            d.name,
            *(sum(n // UNITS == layer for n in d.neurons) for layer in range(len(DETECTOR_LAYERS))),
        )
        for d in model.reference.detectors
    ]
    parts += [
        f"## Detectors{work.synthetic_mark}",
        markdown_table(("Feature", *DETECTOR_LAYERS), detectors),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _r(agreement: Agreement) -> str:
    return "undefined" if agreement.r is None else f"{agreement.r:.3f}"
