"""Short names for the contents of files, by which a stage knows that its inputs have changed."""

import gzip
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from clairvoix.data.files import read_json, write_json

# Notes, logs and code may lie among a corpus's files, and say nothing about its speech.
_IGNORED_SUFFIXES = {".md", ".log", ".out", ".py", ".pyc", ".sh", ".yaml", ".html"}


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def digest_file(path: Path) -> str:
    hasher = hashlib.sha256()
    # A gzip header holds the time of writing.
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        while block := file.read(2**20):
            hasher.update(block)
    return hasher.hexdigest()[:20]


class Digests:
    """Remembers each digest with the file's size and time, so that it reads a file only once."""

    def __init__(self, work: Path) -> None:
        self._work, self._path = work, work / "progress" / "digests.json"
        self._known = read_json(self._path) if self._path.exists() else {}

    def of(self, paths: Iterable[Path]) -> str:
        listed, before = [], dict(self._known)
        for path in paths:
            name, state = path.relative_to(self._work).as_posix(), _state(path)
            if self._known.get(name, [None])[0] != state:
                self._known[name] = [state, digest_file(path)]
            listed.append((name, self._known[name][1]))
        if self._known != before:
            write_json(self._path, self._known, indent=None)
        return digest(listed)


def digest_states(paths: Iterable[Path]) -> str:
    """By size and time alone: a corpus is too large to read at every run."""
    return digest([(str(path), _state(path)) for path in paths])


def corpus_files(folder: Path) -> Iterator[Path]:
    """All that an importer may read below a folder, without any work folder that lies there."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not Path(parent, name, "progress").is_dir()
        )
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix not in _IGNORED_SUFFIXES:
                yield path


def audio_files(cuts: Iterable[Path]) -> Iterator[Path]:
    """Read as plain JSON, since Lhotse takes seconds to import."""
    for path in cuts:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from (Path(json.loads(x)["recording"]["sources"][0]["source"]) for x in lines)


def _state(path: Path) -> str:
    if not path.exists():
        return "missing"
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
