"""Kaldi data directories."""

from dataclasses import replace
from pathlib import Path

from clairvoix.data.audio import command_output
from clairvoix.data.files import locate, read_text
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError


class _Keyed:
    """A file of `key value` lines; empty if it does not exist."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, list[str]] = {}
        for line in read_text(path).split("\n") if path.exists() else []:
            if line.strip():
                key, *rest = line.split(maxsplit=1)
                self.values.setdefault(key, []).append("".join(rest).strip())

    def get(self, key: str) -> str:
        first, *others = self.values.get(key, [""])
        if others:
            raise UserError(f"{self.path} has the id '{key}' twice; keep one of its lines")
        return first


def read_keyed(path: Path) -> dict[str, str]:
    keyed = _Keyed(path)
    return {key: keyed.get(key) for key in keyed.values}


def read_kaldi_dir(folder: Path, allow_commands: bool = False) -> list[Utterance]:
    command_output.cache_clear()  # The files behind a command may have changed since the last run.
    files, texts, speakers, segments = (
        _Keyed(folder / name) for name in ("wav.scp", "text", "utt2spk", "segments")
    )
    utterances = []
    for name in sorted({*(segments.values or files.values), *texts.values}):
        utterance = Utterance(name, "", name)
        try:
            utterance = replace(utterance, speaker=speakers.get(name) or name)
            recording = name
            if segments.values:
                recording, utterance = _in_segment(utterance, segments)
            utterance = _with_audio(utterance, recording, files)
            if utterance.piped and not allow_commands:
                raise UserError(
                    f"{files.path} gives a command for '{recording}'; "
                    "read it, and use --allow-commands if you trust it"
                )
            utterances.append(replace(utterance, text=texts.get(name) or None))
        except UserError as error:
            utterances.append(replace(utterance, piped=False, problem=str(error)))
    return utterances


def _in_segment(utterance: Utterance, segments: _Keyed) -> tuple[str, Utterance]:
    """The id of the recording, and the utterance with its place in it."""
    try:
        recording, start_text, end_text, *rest = segments.get(utterance.id).split()
        start, end = float(start_text), float(end_text)
        (channel,) = [int(text) for text in rest] or [-1]
    except ValueError as error:
        raise UserError(
            f"{segments.path} has no line '{utterance.id} RECORDING START END'"
        ) from error
    open_ended = end == -1  # Kaldi writes -1 for the file's end.
    if not 0 <= start < (start + 1 if open_ended else end) < 1e9:
        raise UserError(f"{segments.path} has '{utterance.id}' run from {start:g} to {end:g} s")
    duration = None if open_ended else end - start
    return recording, replace(
        utterance, start=start, duration=duration, channel=channel if channel >= 0 else None
    )


def _with_audio(utterance: Utterance, recording: str, files: _Keyed) -> Utterance:
    entry, folder = files.get(recording), files.path.parent
    if not entry:
        raise UserError(f"{files.path} has no entry for '{recording}'")
    if entry.endswith("|"):
        return replace(utterance, file=entry, piped=True)
    # Kaldi reads paths from the recipe's folder, which is usually one or two above the data.
    return replace(
        utterance, file=str(locate(entry, Path(), folder, *folder.absolute().parents[:2]))
    )
