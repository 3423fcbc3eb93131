"""The config's `corpus` section."""

from dataclasses import dataclass
from pathlib import Path

from bref import BrefLayout
from clinical import RECIPE, ClinicalLayout
from standins import Sizes

from clairvoix.config import Config
from clairvoix.data.corpus_table import TableLayout
from clairvoix.records import build

NAMES = {"bref": "BREF", "c2si": "C2SI", "speecomco": "SpeeCOMco"}


@dataclass(frozen=True)
class Layouts:
    bref: BrefLayout
    c2si: ClinicalLayout
    speecomco: ClinicalLayout
    tables: dict[str, TableLayout]
    standins: Sizes | None = None

    def __post_init__(self) -> None:
        for name in (name for name in self.tables if name.lower() in NAMES):
            raise ValueError(f"tables.{name} has the name of another corpus")

    @property
    def table_folders(self) -> dict[str, Path]:
        return {name: (RECIPE / layout.table).parent for name, layout in self.tables.items()}


def read_layouts(config: Config) -> Layouts:
    return build(Layouts, config.corpus, "corpus")
