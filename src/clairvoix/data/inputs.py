"""Every form of INPUT, as a list of utterances with unique ids."""

import logging
import os
import unicodedata
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from clairvoix.data.audio import AUDIO_SUFFIXES
from clairvoix.data.files import locate, read_text
from clairvoix.data.kaldi import read_kaldi_dir
from clairvoix.data.outputs import written_in
from clairvoix.data.tables import TABLE_SUFFIXES, read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

PROMPT_SUFFIXES = (".txt", ".lab")
_OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
_MAX_PROMPT_CHARACTERS = 2_000_000  # Past any prompt within the limit, and slow to cut into words.
_log = logging.getLogger(__name__)


def read_input(
    path: Path, text: str | None = None, prompted: bool = True, allow_commands: bool = False
) -> list[Utterance]:
    """`text` gives every recording one prompt; `prompted=False` takes all prompts away."""
    own_prompts = prompted and text is None
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if (path / "wav.scp").exists():
        utterances = read_kaldi_dir(path, allow_commands)
    elif path.is_dir():
        utterances = _from_files(find_audio(path), path, own_prompts)
    elif path.suffix.lower() in TABLE_SUFFIXES:
        utterances = _from_table(path, own_prompts)
    elif path.suffix.lower() in _OTHER_SPREADSHEETS:
        raise UserError(f"cannot read {path}; save it as .xlsx or .csv")
    elif path.name.lower().removesuffix(".gz").endswith((".jsonl", ".json")):
        from clairvoix.data.manifests import read_cuts

        utterances = _refuse_shared_ids(read_cuts(path), path)
    else:
        utterances = _from_files([path], path.parent, own_prompts)
    if not utterances:
        raise UserError(f"{path} holds no recordings")
    if own_prompts:
        utterances = [_require_prompt(utterance) for utterance in utterances]
    else:
        utterances = [replace(utterance, text=text) for utterance in utterances]
    return _with_unique_ids(utterances)


def find_audio(folder: Path) -> list[Path]:
    return find_files(folder, AUDIO_SUFFIXES)


def find_files(folder: Path, suffixes: Container[str]) -> list[Path]:
    """Those below a folder, without hidden files and without our own output."""

    def name_unread(error: OSError) -> None:
        _log.warning("warning: cannot read the folder %s: %s", error.filename, error.strerror)

    found: list[Path] = []
    ours: set[Path] = set()
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=name_unread, followlinks=True):
        first_visit = os.path.realpath(parent) not in visited  # Links may form a loop.
        visited.add(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if first_visit and not name.startswith("."))
        ours.update(written_in(Path(parent)))
        found += [Path(parent, name) for name in names if first_visit and not name.startswith(".")]
    return sorted(p for p in found if p.suffix.lower() in suffixes and p not in ours)


def stem_of(file: Path) -> tuple[Path, str]:
    """What a recording and its prompt share, however each one's accents are encoded."""
    return file.parent, unicodedata.normalize("NFC", file.stem)


def _from_files(files: list[Path], root: Path, own_prompts: bool) -> list[Utterance]:
    folders = {file.parent for file in files} if own_prompts else set()
    neighbours = [path for folder in folders for path in folder.iterdir()]
    prompts = {
        stem_of(path): path
        for suffix in reversed(PROMPT_SUFFIXES)
        for path in neighbours
        if path.suffix.lower() == suffix
    }
    return [_from_file(file, root, prompts.get(stem_of(file))) for file in files]


def _from_file(file: Path, root: Path, prompt: Path | None) -> Utterance:
    parts = [_printable(part) for part in file.relative_to(root).with_suffix("").parts]
    # A file outside any subfolder is its own speaker: pooling strangers would mislead.
    utterance = Utterance("-".join(parts), str(file), speaker=parts[0])
    try:
        return replace(utterance, text=read_text(prompt)) if prompt else utterance
    except UserError as error:
        return replace(utterance, problem=str(error))


def _from_table(path: Path, own_prompts: bool) -> list[Utterance]:
    utterances = []
    places: dict[Utterance, str] = {}
    for row in read_table(path, ["file", "text"] if own_prompts else ["file"]):
        file = locate(row.get("file"), path.parent, Path())
        speaker = row.get("speaker")
        name = "-".join(filter(None, [speaker, _printable(file.stem)])) or "row"
        utterance = Utterance(
            id=name,
            file=str(file),
            speaker=speaker or os.path.splitext(row.get("file"))[0] or name,
            text=row.get("text"),
            session=row.get("session"),
            task=row.get("task"),
            problem=row.problem or (None if row.get("file") else f"{row.place} names no file"),
        )
        first_place = places.setdefault(utterance, row.place)
        if first_place != row.place:  # It would count twice in its speaker's scores.
            utterance = replace(utterance, problem=f"{row.place} is a duplicate of {first_place}")
        utterances.append(utterance)
    return utterances


def _printable(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _require_prompt(utterance: Utterance) -> Utterance:
    text, problem = utterance.text or "", None
    if len(text) > _MAX_PROMPT_CHARACTERS:
        problem = (
            f"the prompt of {utterance.file} is far longer than the limit; cut both into parts"
        )
    elif not text.strip():
        advice = (
            "give it a text (for a file, a .txt of the same name), or use --text or --no-prompt"
        )
        problem = f"{utterance.file} has no prompt; {advice}"
    return replace(utterance, problem=utterance.problem or problem)


def _refuse_shared_ids(utterances: list[Utterance], path: Path) -> list[Utterance]:
    counts = Counter(utterance.id for utterance in utterances)
    return [
        replace(u, problem=f"{path} has the id '{u.id}' twice") if counts[u.id] > 1 else u
        for u in utterances
    ]


def _with_unique_ids(utterances: list[Utterance]) -> list[Utterance]:
    """Ids that we make from names may coincide, as for a.wav and a.mp3. Later ones are numbered."""
    taken = {utterance.id for utterance in utterances}
    counts = Counter[str]()
    unique, renamed = [], []
    for utterance in utterances:
        stem = utterance.id
        counts[stem] += 1
        if counts[stem] > 1:
            while f"{stem}-{counts[stem]}" in taken:
                counts[stem] += 1
            utterance = replace(utterance, id=f"{stem}-{counts[stem]}")
            taken.add(utterance.id)
            if not utterance.problem:
                renamed.append(
                    f"{utterance.file} has the duplicate id '{stem}', so it is '{utterance.id}'"
                )
        unique.append(utterance)
    if renamed:
        others = f"; {len(renamed) - 1} more are numbered likewise" if renamed[1:] else ""
        _log.warning("warning: %s%s", renamed[0], others)
    return unique
