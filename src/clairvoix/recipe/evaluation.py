"""Stage 12's tables: how well a recipe's measures follow the listeners."""

from collections.abc import Sequence

from clairvoix.card import software_versions
from clairvoix.data.files import read_json, write_json
from clairvoix.data.outputs import claiming
from clairvoix.recipe import layout
from clairvoix.recipe.work import Work
from clairvoix.study.cohorts import Cohort
from clairvoix.study.rows import P_VALUES, Row
from clairvoix.study.tables import PER_SPEAKER, Tables, make_tables


def evaluate(work: Work, cohorts: Sequence[Cohort]) -> Tables:
    """Writes `tables/` and results.json."""
    tables = make_tables(cohorts, work.config)
    files = {f"{name}.csv": rows for name, rows in tables.items() if rows}
    with claiming(work.root / layout.TABLES, list(files)):
        for name, rows in files.items():
            work.write_table(f"{layout.TABLES}/{name}", _for_spreadsheet(rows))
    record = {
        "synthetic": work.model.card.synthetic,
        "versions": software_versions(),
        "config": work.config,
        "reference": read_json(work.root / layout.EVALUATION),
        "figures": {name: rows for name, rows in tables.items() if name not in PER_SPEAKER},
    }
    write_json(work.root / "results.json", record)
    return tables


def _for_spreadsheet(rows: list[Row]) -> list[Row]:
    """Every row gets every column. A p-value becomes text, which is not rounded to 0."""
    blank = dict.fromkeys(column for row in rows for column in row)
    return [
        blank | row | {key: f"{row[key]:.3g}" for key in P_VALUES if row.get(key) is not None}
        for row in rows
    ]
