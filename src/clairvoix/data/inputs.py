"""Every form of INPUT, as a list of utterances with unique ids."""

import os
import unicodedata
from dataclasses import replace
from pathlib import Path

from clairvoix.data.audio import AUDIO_SUFFIXES
from clairvoix.data.files import read_text
from clairvoix.data.kaldi import read_kaldi_dir
from clairvoix.data.outputs import written_in
from clairvoix.data.tables import TABLE_SUFFIXES, read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

_PROMPT_SUFFIXES = (".txt", ".lab", ".TXT", ".LAB")


def read_input(path: Path, text: str | None = None, prompted: bool = True) -> list[Utterance]:
    """`text` gives every recording one prompt; `prompted=False` takes all prompts away."""
    own_prompts = prompted and text is None
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if (path / "wav.scp").exists():
        utterances = read_kaldi_dir(path)
    elif path.is_dir():
        utterances = [_from_file(file, path, own_prompts) for file in find_audio(path)]
    elif path.suffix.lower() in TABLE_SUFFIXES:
        utterances = _from_table(path, own_prompts)
    elif {".jsonl", ".json"} & set(path.suffixes):
        from clairvoix.data.manifests import read_cuts

        utterances = read_cuts(path)
    else:
        utterances = [_from_file(path, path.parent, own_prompts)]
    if not utterances:
        raise UserError(f"{path} holds no recordings")
    if own_prompts:
        utterances = [_require_prompt(utterance) for utterance in utterances]
    else:
        utterances = [replace(utterance, text=text) for utterance in utterances]
    return _with_unique_ids(utterances)


def find_audio(folder: Path) -> list[Path]:
    """The audio below a folder, without hidden files and without our own output."""
    found: list[Path] = []
    ours: set[Path] = set()
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        first_visit = os.path.realpath(parent) not in visited  # Links may form a loop.
        visited.add(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if first_visit and not name.startswith("."))
        ours.update(written_in(Path(parent)))
        found += [Path(parent, name) for name in names if first_visit and not name.startswith(".")]
    return sorted(p for p in found if p.suffix.lower() in AUDIO_SUFFIXES and p not in ours)


def _from_file(file: Path, root: Path, own_prompt: bool) -> Utterance:
    parts = [_printable(part) for part in file.relative_to(root).with_suffix("").parts]
    # A file outside any subfolder is its own speaker: pooling strangers would mislead.
    utterance = Utterance("-".join(parts), str(file), speaker=parts[0])
    prompt = next(filter(Path.is_file, map(file.with_suffix, _PROMPT_SUFFIXES)), None)
    if not own_prompt or prompt is None:
        return utterance
    try:
        return replace(utterance, text=read_text(prompt))
    except UserError as error:
        return replace(utterance, problem=str(error))


def _from_table(path: Path, own_prompts: bool) -> list[Utterance]:
    utterances = []
    for row in read_table(path, ["file", "text"] if own_prompts else ["file"]):
        file = _locate(row.get("file"), path.parent)
        speaker = row.get("speaker")
        name = "-".join(filter(None, [speaker, _printable(file.stem)])) or "row"
        utterances.append(
            Utterance(
                id=name,
                file=str(file),
                speaker=speaker or os.path.splitext(row.get("file"))[0] or name,
                text=row.get("text"),
                session=row.get("session"),
                task=row.get("task"),
                problem=row.problem or (None if row.get("file") else f"{row.place} names no file"),
            )
        )
    return utterances


def _locate(written: str, folder: Path) -> Path:
    """A table's path: from the table's folder, else from here; as Windows or macOS may spell it."""
    spellings = (written, written.replace("\\", "/"), unicodedata.normalize("NFD", written))
    paths = [base / spelling for base in (folder, Path()) for spelling in spellings]
    return next(filter(os.path.isfile, paths), paths[0])


def _printable(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _require_prompt(utterance: Utterance) -> Utterance:
    if utterance.problem or (utterance.text or "").strip():
        return utterance
    advice = "give it a text (for a file, a .txt of the same name), or use --text or --no-prompt"
    return replace(utterance, problem=f"{utterance.file} has no prompt; {advice}")


def _with_unique_ids(utterances: list[Utterance]) -> list[Utterance]:
    taken = {utterance.id for utterance in utterances}
    seen: set[str] = set()
    unique = []
    for utterance in utterances:
        name, number = utterance.id, 1
        while name in seen or (number > 1 and name in taken):
            number += 1
            name = f"{utterance.id}-{number}"
        seen.add(name)
        unique.append(replace(utterance, id=name))
    return unique
