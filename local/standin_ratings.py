"""The stand-ins' speakers, and the spreadsheets in which made-up judges rate them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl

from clairvoix.data.files import write_text

_JUDGES = 6
_FEMALE_VOICES = "f4 f5 Alicia steph2 aunty steph3 grandma".split()


@dataclass(frozen=True)
class RatedSpeaker:
    number: int
    disorder: str | None  # None: a control.
    grade: float  # From 0 to 1: the share of the disorder's sounds that are altered.
    voice: str
    age: int
    name: str  # As in the names of files.
    second_grade: float | None = None  # In a second session, if there is one.

    @property
    def sex(self) -> str:
        return "f" if self.voice in _FEMALE_VOICES else "m"

    @property
    def grades(self) -> list[float]:
        return [self.grade] if self.second_grade is None else [self.grade, self.second_grade]


def write_c2si_ratings(
    path: Path, speakers: Sequence[RatedSpeaker], rng: np.random.Generator
) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = "base"
    header = "ID-RUGBI enr2x groupe sexe age sev intel sevlec intellec altphon".split()
    sheet.append([*header, *(f"sev{n}" for n in range(1, _JUDGES + 1))])
    for speaker in speakers:
        for session, grade in enumerate(speaker.grades, 1):
            judges = _severity(grade, rng)
            traits = [1 if speaker.disorder else 2, speaker.sex.upper(), speaker.age]
            picture = [judges.mean(), _intelligibility(grade, rng).mean()]
            # Judges who know the passage by heart understand it better.
            reading = [_severity(grade, rng).mean(), _intelligibility(0.8 * grade, rng).mean()]
            alteration = round(float(np.clip(rng.normal(3 * grade, 0.3), 0, 3)))
            sheet.append(
                [speaker.number, session, *traits, *picture, *reading, alteration, *judges]
            )
    sheet.append([None, None, "synthetic ratings"])  # The real sheet also has rows without an id.
    book.save(path)


def write_speecomco_ratings(
    path: Path, speakers: Sequence[RatedSpeaker], rng: np.random.Generator
) -> None:
    """As a French spreadsheet saves it: semicolons, and decimal commas."""
    lines = ["speaker;sex;age;severity;intelligibility\n"]
    for speaker in speakers:
        means = (rate(speaker.grade, rng).mean() for rate in (_severity, _intelligibility))
        cells = [speaker.name, speaker.sex.upper(), str(speaker.age), *map("{:.2f}".format, means)]
        lines.append(";".join(cells).replace(".", ",") + "\n")
    write_text(path, "".join(lines))


def _severity(grade: float, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(9.7 - 8 * grade, 0.8, _JUDGES).round().clip(0, 10)


def _intelligibility(grade: float, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(10 - 7 * grade**1.5, 0.8, _JUDGES).round().clip(0, 10)
