"""An output folder remembers what we wrote in it, so a rerun replaces that and nothing else."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clairvoix.data.files import read_json, write_json
from clairvoix.errors import UserError

LEDGER = ".clairvoix-files.json"


def written_in(folder: Path) -> dict[Path, str | None]:
    """Our files, each with its hash; None if the run that wrote it did not end."""
    ledger = folder / LEDGER
    hashes = read_json(ledger) if ledger.is_file() else {}
    inside = [name for name in hashes if folder.resolve() in (folder / name).resolve().parents]
    return {folder / name: hashes[name] for name in inside}


def check_free(folder: Path, names: Iterable[str], inputs: Iterable[str] = ()) -> None:
    """Refuses if writing these would destroy a file of the user's, or their corrections to ours."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file; the output must be a folder")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"cannot write in {nearest}")
    ours = written_in(folder)
    for path in (folder / name for name in names):
        if os.path.lexists(path) and path not in ours:
            raise UserError(f"{path} exists and clairvoix did not write it; choose another folder")
    for path, written in ours.items():
        if written and path.exists() and _hash(path) != written:
            raise UserError(f"{path} has been edited; move it, or choose another folder")
    replaced = {path.resolve() for path in ours}
    for file in inputs if replaced else ():
        if Path(file).resolve() in replaced:
            raise UserError(f"writing to {folder} would delete the input {file}")


@contextmanager
def claiming(folder: Path, names: list[str]) -> Iterator[None]:
    """Removes the last run's files, and records those of `names` that the block writes."""
    check_free(folder, names)
    for path in written_in(folder):
        path.unlink(missing_ok=True)
        if path.parent != folder:
            with suppress(OSError):  # It goes with its last file.
                path.parent.rmdir()
    write_json(folder / LEDGER, dict.fromkeys(names))
    yield
    written = [name for name in names if (folder / name).exists()]
    write_json(folder / LEDGER, {name: _hash(folder / name) for name in written})


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
