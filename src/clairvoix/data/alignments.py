"""Phone alignments made by other tools: TextGrid, CTM, and LIA's .lbl and .seg."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clairvoix.data.files import read_text
from clairvoix.errors import UserError

_PER_RECORDING = {".textgrid", ".lbl", ".seg"}


class Interval(NamedTuple):
    start: float
    end: float
    label: str


class AlignmentFolder:
    """The alignments below a folder, by file name or, in a CTM, by recording."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder of alignments")
        self._folder = folder
        self._sources: dict[str, list[Path]] = {}
        for path in sorted(folder.rglob("[!.]*")):
            if path.suffix.lower() in _PER_RECORDING:
                self._sources.setdefault(path.stem, []).append(path)
            elif path.suffix.lower() == ".ctm":
                for name in _read_ctm(path):
                    self._sources.setdefault(name, []).append(path)

    def phones(self, *names: str) -> list[Interval]:
        """The alignment under the first of these names that has one."""
        for name in names:
            paths = self._sources.get(name, [])
            if len(paths) > 1:
                raise UserError(f"both {paths[0]} and {paths[1]} align {name}; keep one")
            if paths:
                is_ctm = paths[0].suffix.lower() == ".ctm"
                return sorted(_read_ctm(paths[0])[name] if is_ctm else _read_file(paths[0]))
        raise UserError(f"{self._folder} has no alignment of {names[0]}")


def _read_file(path: Path) -> list[Interval]:
    if path.suffix.lower() == ".textgrid":
        return _read_textgrid(path)
    if path.suffix.lower() == ".lbl":
        return [Interval(start, end, label) for _, start, end, label in _rows(path, 0)]
    return [Interval(start, start + length, label) for _, start, length, label in _rows(path, 2)]


@functools.lru_cache(maxsize=8)
def _read_ctm(path: Path) -> dict[str, list[Interval]]:
    recordings: dict[str, list[Interval]] = {}
    for name, start, length, label in _rows(path, 2):
        # Kaldi marks a phone's place in its word.
        phone = re.sub("_[BEIS]$", "", label)
        recordings.setdefault(name, []).append(Interval(start, start + length, phone))
    return recordings


def _rows(path: Path, first_time: int) -> Iterator[tuple[str, float, float, str]]:
    """Each line's first field, its two times, and the label that follows them."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = line.split()
        if fields and not line.startswith(";;"):
            try:
                start, second, label = fields[first_time : first_time + 3]
                yield fields[0], float(start), float(second), label
            except ValueError as error:
                raise UserError(f"{path}, line {number}: expected two times and a phone") from error


def _read_textgrid(path: Path) -> list[Interval]:
    from praatio import textgrid

    try:
        grid = textgrid.openTextgrid(str(path), False, "silence", "rename")
    except Exception as error:  # praatio raises all kinds on a file that is not a TextGrid.
        raise UserError(f"{path} is not a readable TextGrid") from error
    tiers = [t for t in grid.tiers if "phon" in t.name.lower() and t.tierType == "IntervalTier"]
    if len(tiers) != 1:
        raise UserError(f"{path} must have exactly one interval tier named 'phones'")
    return [Interval(*entry) for entry in tiers[0].entries]
