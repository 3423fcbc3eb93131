"""The importer of BREF. Copies differ in their layout, so the config describes it."""

import codecs
import re
from dataclasses import dataclass, replace
from pathlib import Path

from clairvoix.data.corpus import Corpus
from clairvoix.data.files import read_text
from clairvoix.data.inputs import find_audio
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError


@dataclass(frozen=True)
class BrefLayout:
    audio: str
    speaker: str
    channel: int | None
    transcript: str
    encoding: str
    reference_share: float

    def __post_init__(self) -> None:
        try:
            re.compile(self.audio), re.compile(self.speaker)
            self.transcript.format(folder="", stem="", speaker="")
            codecs.lookup(self.encoding)
        except (re.error, LookupError) as error:
            raise ValueError(f"a pattern or the encoding is mistyped: {error}") from error


def read_bref(name: str, folder: Path, layout: BrefLayout) -> Corpus:
    paths = [path.relative_to(folder) for path in find_audio(folder)]
    utterances = [
        _read(folder, p, layout) for p in paths if re.search(layout.audio, p.as_posix(), re.I)
    ]
    speakers = {utterance.speaker for utterance in utterances if utterance.speaker}
    if len(speakers) < 2:
        raise UserError(
            f"found {len(utterances)} recordings of {len(speakers)} speakers in {folder}; "
            "set corpus.bref.audio and corpus.bref.speaker to match its layout"
        )
    others = len(paths) - len(utterances)
    left_out = f"{others} audio files in {folder} are left out: corpus.bref.audio does not match"
    return Corpus(name, utterances, problems=[left_out] if others else [])


def _read(folder: Path, path: Path, layout: BrefLayout) -> Utterance:
    match = re.search(layout.speaker, path.as_posix(), re.I)
    speaker = match[match.lastindex or 0] if match else ""
    name = "-".join(path.with_suffix("").parts)
    utterance = Utterance(name, str(folder / path), speaker, channel=layout.channel)
    transcript = layout.transcript.format(folder=path.parent, stem=path.stem, speaker=speaker)
    try:
        if not speaker:
            raise UserError(f"corpus.bref.speaker finds no speaker in {path}")
        return replace(utterance, text=read_text(folder / transcript, layout.encoding))
    except UserError as error:
        return replace(utterance, problem=str(error))
