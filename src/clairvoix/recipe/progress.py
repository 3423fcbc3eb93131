"""What a work folder remembers: its corpora, its settings, and which stages are done."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from clairvoix.config import FILE_SETTINGS, Config
from clairvoix.data.files import read_json, write_json
from clairvoix.errors import UserError
from clairvoix.records import build

SYNTHETIC_MARK = "SYNTHETIC"  # A file at the top of a corpus of stand-ins.
IMPORTED = "imported"  # The user's own alignments, which stand for stages 4 to 6.
# The settings that each stage is the first to read.
_SETTINGS = {
    0: ("corpus", "seed"),
    1: ("ratings", "labels"),
    2: ("language", "lexicon"),
    3: (),
    4: ("aligner",),
    5: ("grammar", "search", "reading"),
    6: ("validation",),
    7: ("classifier",),
    8: ("ncd",),
    9: ("anps",),
    10: ("scoring",),
    12: (),
}


@dataclass(frozen=True)
class Corpora:
    folders: dict[str, str]
    synthetic: bool


def tell(message: str) -> None:
    """A line for the terminal as well as the log: `utils/launch.sh` picks out the mark."""
    for line in message.splitlines():
        print(f">> {line}", flush=True)


def start_run(
    work: Path, config: Config, folders: dict[str, Path], stage: int, importing: bool
) -> None:
    """Checks that a run may start at `stage`, and forgets the stages that it will outdate."""
    others = {path.name for path in work.iterdir()} - {".lock"} if work.exists() else set()
    if others and "progress" not in others:
        raise UserError(f"{work} holds other files and is not a work folder; choose another")
    if folders:
        _check_corpora(work, folders)
    imported = importing or (is_done(work, IMPORTED) and stage > 6)
    for earlier in (n for n in _SETTINGS if n < stage):
        if is_done(work, earlier):
            before, now = read_json(_stamp(work, earlier)), _settings(config, earlier)
            if changed := [name for name in now if before.get(name) != now[name]]:
                raise UserError(
                    f"stage {earlier} ran with other settings for {', '.join(changed)}; "
                    f"give the same --config as then, or run from --stage {earlier}"
                )
        elif not (imported and 4 <= earlier <= 6):
            raise UserError(
                f"stage {earlier} is missing or out of date; run from --stage {earlier}"
            )
    (work / "progress").mkdir(parents=True, exist_ok=True)
    outdated: list[int | str] = [n for n in _SETTINGS if n >= stage]
    for name in outdated + [IMPORTED] * (stage <= 6):
        _stamp(work, name).unlink(missing_ok=True)
    write_json(work / "config.json", asdict(config))


def read_config(work: Path) -> Config:
    return build(Config, read_json(work / "config.json"))


def mark_done(work: Path, stage: int | str) -> None:
    settings = _settings(read_config(work), stage) if isinstance(stage, int) else {}
    write_json(_stamp(work, stage), settings)


def is_done(work: Path, stage: int | str) -> bool:
    return _stamp(work, stage).exists()


def remembered_corpora(work: Path) -> Corpora | None:
    path = work / "progress" / "corpora.json"
    return build(Corpora, read_json(path)) if path.exists() else None


def corpus_folders(work: Path) -> dict[str, Path]:
    corpora = remembered_corpora(work)
    return {name: Path(folder) for name, folder in corpora.folders.items()} if corpora else {}


def remember_corpora(work: Path, folders: dict[str, Path]) -> None:
    """Stage 0 ends with this. From then on the work folder takes no other corpora."""
    _check_corpora(work, folders)
    marked = {(folder / SYNTHETIC_MARK).exists() for folder in folders.values()}
    if len(marked) > 1:
        raise UserError("one corpus is a synthetic stand-in and another is real; they never mix")
    names = {name: str(folder.resolve()) for name, folder in folders.items()}
    write_json(work / "progress" / "corpora.json", Corpora(names, synthetic=any(marked)))


def _check_corpora(work: Path, folders: dict[str, Path]) -> None:
    before = remembered_corpora(work)
    for name, folder in folders.items():
        if not folder.is_dir():
            raise UserError(f"the {name} corpus, {folder}, is not a folder")
        if before and before.folders.get(name) != str(folder.resolve()):
            held = "synthetic stand-ins" if before.synthetic else ", ".join(before.folders.values())
            raise UserError(f"{work} holds the work on {held}; give {folder} another --work-dir")


def _stamp(work: Path, stage: int | str) -> Path:
    return work / "progress" / f"{stage}.json"


def _settings(config: Config, stage: int) -> dict[str, Any]:
    plain = asdict(config)
    settings = {name: repr(plain[name]) for name in _SETTINGS[stage]}
    for name in FILE_SETTINGS & settings.keys():  # A file's contents count as much as its name.
        if plain[name] and Path(plain[name]).is_file():
            settings[name] += hashlib.sha256(Path(plain[name]).read_bytes()).hexdigest()
    return settings
