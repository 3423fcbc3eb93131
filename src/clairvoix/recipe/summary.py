"""RESULTS.md."""

from collections import Counter
from collections.abc import Iterable, Sequence

from clairvoix.classifier.cnn import DETECTOR_LAYERS, UNITS
from clairvoix.data.files import read_json
from clairvoix.reading.result import Result
from clairvoix.recipe.classification import EVALUATION
from clairvoix.recipe.evaluation import Agreement, Figure, rejections_by_band
from clairvoix.recipe.work import Work

_METHOD = """\
Each r is Pearson's, over accepted recordings; the figure with the rejected ones included follows it.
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
            f"Balanced frame accuracy, {reference['frames']} frames of {reference['speakers']} unseen speakers",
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
    return _table(("Measure", "Synthetic speech" if work.model.notice else "Value"), rows)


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
    parts.append(_table(("Set", "Trained on"), model.card.trained_on.items()))
    counts = Counter(result.status for result in results)
    parts.append(
        f"Of all {len(results)} recordings of the rated corpus, {counts['accepted']} were accepted, "
        f"{counts['rejected']} rejected, and {counts['error']} had errors."
    )
    for name, scale in list(work.config.ratings.overall.items())[:1]:
        bands = rejections_by_band(results, work.ratings, name, scale)
        parts.append(_table((f"Rated {name}", "Recordings", "Not accepted"), bands))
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
        parts += [f"### {group.capitalize()}", _table(header, rows)] if rows else []
    detectors = [
        (
            d.name,
            *(sum(n // UNITS == layer for n in d.neurons) for layer in range(len(DETECTOR_LAYERS))),
        )
        for d in model.reference.detectors
    ]
    parts += [
        f"## Detectors{work.synthetic_mark}",
        _table(("Feature", *DETECTOR_LAYERS), detectors),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _r(agreement: Agreement) -> str:
    return "undefined" if agreement.r is None else f"{agreement.r:.3f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown, padded so that it also reads well in a terminal."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
