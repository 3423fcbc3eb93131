"""The archive's readers. The recipe structure_lab links to this file."""

from dataclasses import dataclass, fields
from pathlib import Path

from clairvoix.data.files import read_text
from clairvoix.data.inputs import find_audio
from clairvoix.data.tables import read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

TABLE = "data/readers.csv"
TUNING, HELD_OUT = "tuning", "held out"


@dataclass(frozen=True)
class Reader:
    speaker: str
    file: str
    text: str
    sex: str
    age: str
    first_language: str
    half: str

    @property
    def utterance(self) -> Utterance:
        return Utterance(self.speaker, self.file, self.speaker, self.text)


COLUMNS = [field.name for field in fields(Reader)]


def find_readers(folder: Path) -> list[Reader]:
    """Alternate rows of the archive's table fall in the two halves."""
    text = " ".join(read_text(folder / "reading-passage.txt").split())
    files = {path.stem: path for path in find_audio(folder / "recordings")}
    table = folder / "speakers_all.csv"
    table = table if table.exists() else folder / "speakers.csv"
    rows = read_table(table, ["filename", "native_language", "sex", "age"])
    readers = [
        Reader(
            row.get("filename"),
            str(files[row.get("filename")]),
            text,
            row.get("sex"),
            row.get("age"),
            row.get("native_language"),
            (TUNING, HELD_OUT)[number % 2],
        )
        for number, row in enumerate(rows)
        if row.get("filename") in files
    ]
    if not readers:
        raise UserError(f"{folder / 'recordings'} holds none of the recordings in {table}")
    return readers


def read_readers(work: Path) -> list[Reader]:
    return [Reader(*map(row.get, COLUMNS)) for row in read_table(work / TABLE, COLUMNS)]
