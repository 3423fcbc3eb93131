"""The user's own verdicts on recordings, and their counts of miscues."""

from dataclasses import replace
from pathlib import Path

from clairvoix.data.ratings import Rating
from clairvoix.data.tables import Row, read_table
from clairvoix.errors import UserError, unknown

MISCUES = "repetition restart skip long_skip truncation insertion substitution early_end".split()
_VERDICTS = {"accept": True, "accepted": True, "reject": False, "rejected": False, "": None}


def add_labels(path: Path, ratings: dict[str, Rating], ids: set[str]) -> list[str]:
    """Adds a table's labels to `ratings`, and returns a message for each row that it cannot use."""
    rows, problems = read_table(path, ["id"]), []
    if not any({"verdict", *MISCUES} & row.cells.keys() for row in rows):
        raise UserError(f"{path} needs a column named verdict, or one of {', '.join(MISCUES)}")
    for row in rows:
        name = row.get("id")
        try:
            if row.problem or name not in ids:
                raise UserError(row.problem or f"{row.place}: no rated recording is '{name}'")
            ratings[name] = _labelled(ratings.get(name, Rating()), row)
        except UserError as error:
            problems.append(str(error))
    return problems


def _labelled(rating: Rating, row: Row) -> Rating:
    verdict = row.get("verdict").lower()
    if verdict not in _VERDICTS:
        raise UserError(f"{row.place}: {unknown('verdict', verdict, filter(None, _VERDICTS))}")
    counts = {kind: count for kind in MISCUES if (count := row.number(kind)) is not None}
    if not all(count >= 0 and count.is_integer() for count in counts.values()):
        raise UserError(f"{row.place}: a count of miscues must be a whole number")
    return replace(rating, fit=_VERDICTS[verdict], miscues={k: int(n) for k, n in counts.items()})
