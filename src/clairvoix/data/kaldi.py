"""Kaldi data directories."""

from dataclasses import replace
from pathlib import Path

from clairvoix.data.files import read_text
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError


def read_keyed(path: Path) -> dict[str, str]:
    """A file of `key value` lines; empty if it does not exist."""
    entries: dict[str, str] = {}
    for line in read_text(path).splitlines() if path.exists() else []:
        if line.strip():
            key, *rest = line.split(maxsplit=1)
            if key in entries:
                raise UserError(f"{path} has the id '{key}' twice")
            entries[key] = "".join(rest).strip()
    return entries


def read_kaldi_dir(folder: Path) -> list[Utterance]:
    files, texts, speakers, segments = (
        read_keyed(folder / name) for name in ("wav.scp", "text", "utt2spk", "segments")
    )
    utterances = []
    for name in sorted({*(segments or files), *texts}):
        utterance = Utterance(name, "", speakers.get(name, name), texts.get(name))
        try:
            recording, start, duration = (
                _segment(segments.get(name, "")) if segments else (name, 0, None)
            )
            file = _audio_file(folder, files.get(recording, ""))
            utterances.append(replace(utterance, file=file, start=start, duration=duration))
        except UserError as error:
            utterances.append(replace(utterance, problem=f"{folder}, {name}: {error}"))
    return utterances


def _segment(line: str) -> tuple[str, float, float | None]:
    try:
        recording, *times = line.split()
        start, end = map(float, times)
    except ValueError as error:
        raise UserError("it has no line 'id recording start end' in segments") from error
    if end != -1 and not 0 <= start < end < float("inf"):  # Kaldi writes -1 for the file's end.
        raise UserError(f"its segment runs from {start:g} to {end:g} s")
    return recording, start, None if end == -1 else end - start


def _audio_file(folder: Path, entry: str) -> str:
    if not entry:
        raise UserError("it has no entry in wav.scp")
    if entry.endswith("|"):
        raise UserError("its wav.scp entry is a command, which is not run; name the file itself")
    # Kaldi reads paths from the recipe's folder, which is usually one or two above the data.
    bases = (Path(), folder, *folder.absolute().parents[:2])
    return str(next((base / entry for base in bases if (base / entry).exists()), entry))
