"""What is wrong between a corpus and a table of its ratings."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from clairvoix.config import RatingsConfig
from clairvoix.data.files import locate
from clairvoix.data.rating_columns import RatingColumns
from clairvoix.data.ratings import within_scales
from clairvoix.data.tables import NoHeader, Row, read_table
from clairvoix.data.utterance import Utterance

_KEYS = ("file", "id", "speaker")


def rating_problems(
    path: Path, utterances: Sequence[Utterance], config: RatingsConfig, optional: bool = False
) -> Iterator[str]:
    """An `optional` table may well hold no ratings, as INPUT's own may."""
    key, rows = _read_keyed(path)
    present = {name for row in rows for name in row.cells}
    names = [name for name in config.overall if name.lower() in present]
    if not names:
        if optional:
            return
        known = ", ".join(config.overall) or "none"
        yield f"{path} has no rating whose scale is known ({known}); give the scales with --config"
    columns = [key, *(c for c in ("session", "task") if key == "speaker" and c in present)]
    heard = {_key_of(utterance, columns) for utterance in utterances}
    places: dict[tuple[str, ...], str] = {}
    rated = set()
    for row in rows:
        own = tuple(row.get(column) for column in columns)
        if key == "file":
            own = (os.path.realpath(locate(row.get(key), path.parent, Path())),)
        problems = [row.problem] if row.problem else []
        rating = RatingColumns().rating(row, names, "", problems)
        yield from problems
        yield from (f"{row.place}: {fault}" for fault in within_scales(rating, config)[1])
        if own not in heard:
            yield f"{row.place}: no recording has the {key} '{row.get(key)}'" + "".join(
                f", {column} '{row.get(column)}'" for column in columns[1:]
            )
        elif places.setdefault(own, row.place) != row.place and not optional:
            yield f"{row.place} is a duplicate of {places[own]}"
        if rating.overall or not names:
            rated.add(own)
    unrated = [utterance for utterance in utterances if _key_of(utterance, columns) not in rated]
    # In a list of recordings, a session's rating often stands on its first row only.
    sessions = {(u.speaker, u.session) for u in utterances if _key_of(u, columns) in rated}
    for utterance in unrated:
        if not optional or (utterance.speaker, utterance.session) not in sessions:
            yield f"{utterance.id}: {utterance.file} has no rating in {path}"


def _read_keyed(path: Path) -> tuple[str, list[Row]]:
    for key in _KEYS:
        try:
            return key, read_table(path, [key])
        except NoHeader:
            continue
    raise NoHeader(f"{path} has no header row with a column {', '.join(_KEYS)}")


def _key_of(utterance: Utterance, columns: list[str]) -> tuple[str, ...]:
    if columns == ["file"]:
        return (os.path.realpath(utterance.file),)
    return tuple(getattr(utterance, column) for column in columns)
