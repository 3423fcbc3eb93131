"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import datetime
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clairvoix.data.files import read_text, write_text
from clairvoix.errors import UserError

TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
MISSING = {"", "na", "n/a", "nan", "#n/a", "-"}
_HEADER_WITHIN_ROWS = 20
csv.field_size_limit(2**24)  # A prompt may be a whole chapter.


class NoHeader(UserError):
    """The table can be read, but lacks a required column."""


@dataclass(frozen=True)
class Row:
    place: str  # Its file and row number, for messages.
    cells: dict[str, str]  # By lower-case column name.
    problem: str | None = None

    def get(self, column: str) -> str:
        return self.cells.get(column.lower(), "")

    def number(self, column: str) -> float | None:
        """None for a missing value, which is never zero."""
        text = self.get(column)
        if text.lower() in MISSING:
            return None
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise UserError(f"{self.place}: {column} is '{text}', not a number")
        return value


def read_table(path: Path, required: Sequence[str], sheet: str | None = None) -> list[Row]:
    """The rows below the first one that names every required column."""
    wanted = {column.lower() for column in required}
    for lines, unclosed_row in _readings(path, sheet):
        for number, line in enumerate(lines[:_HEADER_WITHIN_ROWS], 1):
            header = [cell.lower() for cell in line]
            if wanted <= set(header):
                for name in {name for name in header if name and header.count(name) > 1}:
                    raise UserError(f"{path} has two columns named '{name}'")
                if unclosed_row:  # The rows below it have become part of one cell.
                    raise UserError(f"{path}, row {unclosed_row}: a quotation mark is not closed")
                below = enumerate(lines[number:], number + 1)
                return [_row(f"{path}, row {n}", header, cells) for n, cells in below if any(cells)]
    raise NoHeader(f"{path} has no header row with the columns {', '.join(required)}")


def write_table(path: Path, rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    write_text(path, text.getvalue())


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown, padded so that it also reads well in a terminal."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4)
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"
    return value


def _row(place: str, header: list[str], cells: list[str]) -> Row:
    problem = None
    if any(cells[len(header) :]):
        problem = f"{place} has more cells than the header; put quotes around text with separators"
    return Row(place, dict(zip(header, cells, strict=False)), problem)


def _readings(path: Path, sheet: str | None) -> Iterable[tuple[list[list[str]], int | None]]:
    """Each way to see the file as rows of cells, with the row of any quotation left open."""
    if path.suffix.lower() == ".xlsx":
        yield from ((rows, None) for rows in _sheets(path, sheet))
        return
    text = read_text(path)
    rows, unclosed_row = _split(text, "\t")
    # In tab-separated files a quotation mark is usually text, and often unmatched.
    if unclosed_row or any("\t" in cell and "\n" in cell for row in rows for cell in row):
        rows = [[cell.strip() for cell in line.split("\t")] for line in text.split("\n")]
    yield rows, None
    yield _split(text, ";")
    yield _split(text, ",")


def _split(text: str, separator: str) -> tuple[list[list[str]], int | None]:
    lines = io.StringIO(text + "\n\n").readlines()  # An open quotation always spans lines.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    first = 0
    for row in reader:
        rows.append([cell.strip() for cell in row])
        own, first = lines[first : reader.line_num], reader.line_num
        try:
            if len(own) > 1:
                next(csv.reader(own, reader.dialect, strict=True))
        except csv.Error:
            return rows, len(rows)
    return rows, None


def _sheets(path: Path, name: str | None) -> list[list[list[str]]]:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions.
            book = openpyxl.load_workbook(path, data_only=True)
    except Exception as error:  # openpyxl raises all kinds on a file that is not a workbook.
        raise UserError(f"cannot read the workbook {path}: {error}") from error
    sheets = [sheet for sheet in book if name is None or sheet.title.lower() == name.lower()]
    if not sheets:
        raise UserError(f"{path} has no sheet '{name}'; it has {', '.join(book.sheetnames)}")
    return [_sheet_rows(sheet) for sheet in sheets]


def _sheet_rows(sheet: Any) -> list[list[str]]:
    rows = [[_as_shown(cell) for cell in row] for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:  # A speaker's name may span all of their rows.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows


def _as_shown(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        # The id 007 may be stored as the number 7, with the format 000.
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 1
        return str(int(value)).zfill(digits)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()
