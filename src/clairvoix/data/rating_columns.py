"""Ratings and traits from the rows of a spreadsheet, under whatever names it gives them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from clairvoix.data.ratings import CONTROL, Rating, Traits
from clairvoix.data.tables import MISSING, Row
from clairvoix.errors import UserError, unknown

TRAITS = ("group", "sex", "age")
_USUAL_CODES = {
    "group": {"controls": CONTROL, "healthy": CONTROL},
    "sex": {"female": "f", "male": "m"},
}


@dataclass(frozen=True)
class RatingColumns:
    """What a config says of a spreadsheet. A column that is not renamed has its own name."""

    columns: dict[str, str] = field(default_factory=dict)  # Our name to theirs; "" ignores one.
    defaults: dict[str, str] = field(default_factory=dict)  # For empty cells and absent columns.
    codes: dict[str, dict[str, str]] = field(default_factory=dict)  # As {group: {2: control}}.
    judges: dict[str, list[str]] = field(default_factory=dict)  # A rating's columns, one a judge.

    def column(self, name: str) -> str:
        return self.columns.get(name, name)

    def cell(self, row: Row, name: str) -> str:
        written = row.get(self.column(name)) if self.column(name) else ""
        # Programs save a column of whole numbers as 1.0 and 2.0 when one of its cells is empty.
        written = re.sub(r"^(\d+)[.,]0$", r"\1", written) if name != "text" else written
        if name in TRAITS and written.lower() in MISSING:
            written = ""
        codes = _USUAL_CODES.get(name, {}) | self.codes.get(name, {})
        meanings = {code.lower(): meaning for code, meaning in codes.items()}
        return meanings.get(written.lower(), written) or self.defaults.get(name, "")

    def check_names(self, own: Iterable[str], ratings: Collection[str]) -> None:
        """Refuses a mistyped name in the config, which would quietly leave a column unread."""
        known = {*own, *TRAITS}
        for name in self.columns.keys() - known - {*ratings}:
            raise unknown("column, or rating without a scale,", name, [*known, *ratings])
        for name in {*self.defaults, *self.codes} - known:
            raise unknown("column with a default or codes", name, known)
        for name in self.judges.keys() - {*ratings}:
            raise unknown("rating with judges", name, ratings)

    def absent_columns(self, path: Path, rows: Iterable[Row]) -> list[str]:
        """A message for each column that the config names and the spreadsheet lacks."""
        present = {name for row in rows for name in row.cells}
        named = [*self.columns.values(), *(c for own in self.judges.values() for c in own)]
        return [f"{path} has no column '{c}'" for c in named if c and c.lower() not in present]

    def rating(self, row: Row, names: Iterable[str], corpus: str, problems: list[str]) -> Rating:
        def number(column: str) -> float | None:
            try:
                return row.number(column) if column else None
            except UserError as error:
                problems.append(f"{error}; it is left out")
                return None

        overall = {name: number(self.column(name)) for name in names}
        judges = {
            name: [[] if value is None else [value] for value in map(number, columns)]
            for name, columns in self.judges.items()
        }
        group, sex = (self.cell(row, name).lower() for name in ("group", "sex"))
        return Rating(
            overall={name: value for name, value in overall.items() if value is not None},
            judges={name: values for name, values in judges.items() if any(values)},
            traits=Traits(corpus, group, sex, number(self.column("age"))),
        )


def agreed_traits(rows: Collection[Traits], who: str, problems: list[str]) -> Traits:
    """One person's traits in one session, which people often write on their first row only."""
    agreed = {}
    for name in ("corpus", *TRAITS):
        values = {getattr(traits, name) for traits in rows} - {"", None}
        if len(values) == 1:
            agreed[name] = values.pop()
        elif values:
            problems.append(f"{who} has rows that disagree on {name}; it is left out")
    return Traits(**agreed)
