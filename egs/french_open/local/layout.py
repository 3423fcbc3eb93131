"""The config's `corpus` section."""

from dataclasses import dataclass

from clairvoix.config import Config
from clairvoix.data.corpus_table import TableLayout
from clairvoix.errors import unknown
from clairvoix.records import build

SYNTHETIC_TABLE = "corpora/synthetic/text.csv"  # In the work folder.


@dataclass(frozen=True)
class Layout:
    tables: dict[str, TableLayout]
    aligner: list[str]
    validator: list[str]
    test: list[str]
    synthetic_voices: int

    def __post_init__(self) -> None:
        used = self.aligner + self.validator + self.test
        for name in set(used) - self.tables.keys():
            raise unknown("table", name, self.tables)
        if len(set(used)) < len(used) or not (self.aligner and self.validator and self.test):
            raise ValueError("aligner, validator and test each need tables of their own")


def read_layout(config: Config) -> Layout:
    return build(Layout, config.corpus, "corpus")
