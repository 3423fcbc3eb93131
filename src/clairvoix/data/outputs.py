"""An output folder remembers what we wrote in it, so a rerun replaces that and nothing else."""

import os
from collections.abc import Iterable
from pathlib import Path

from clairvoix.data.files import read_json, write_json
from clairvoix.errors import UserError

LEDGER = ".clairvoix-files.json"


def written_in(folder: Path) -> set[Path]:
    ledger = folder / LEDGER
    paths = {folder / name for name in read_json(ledger)} if ledger.is_file() else set()
    return {path for path in paths if folder.resolve() in path.resolve().parents}


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuses before any work if writing these would overwrite a file of the user's."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file; the output must be a folder")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"cannot write in {nearest}")
    ours = written_in(folder)
    for path in (folder / name for name in names):
        if path.exists() and path not in ours:
            raise UserError(f"{path} exists and clairvoix did not write it; choose another folder")


def claim(folder: Path, names: list[str]) -> None:
    """Removes the last run's files and records this run's, before they are written."""
    check_free(folder, names)
    for path in written_in(folder):
        path.unlink(missing_ok=True)
    write_json(folder / LEDGER, names)
