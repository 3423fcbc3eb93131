"""Stage 1: BREF as the healthy corpus; C2SI, SpeeCOMco and the config's tables as rated ones."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bref import read_bref
from clinical import RECIPE, read_clinical
from layouts import NAMES, read_layouts

from clairvoix.data.corpus import Corpus, split_healthy
from clairvoix.data.corpus_table import read_corpus_table
from clairvoix.errors import errors_as_messages
from clairvoix.recipe import progress
from clairvoix.recipe.manifests import read_corpora, write_manifests


def main(work: Path) -> None:
    config, folders = progress.read_config(work), progress.corpus_folders(work)
    layouts, ratings = read_layouts(config), config.ratings.overall
    synthetic = (folders["bref"] / progress.SYNTHETIC_MARK).exists()
    names = {
        key: f"synthetic {name} stand-in" if synthetic else name for key, name in NAMES.items()
    }
    readers: dict[str, Callable[[], Corpus]] = {
        "bref": partial(read_bref, names["bref"], folders["bref"], layouts.bref)
    }
    for key, layout in (("c2si", layouts.c2si), ("speecomco", layouts.speecomco)):
        if key in folders:
            readers[key] = partial(read_clinical, names[key], folders[key], layout, ratings)
    for key, table in layouts.tables.items():
        readers[key] = partial(read_corpus_table, key, RECIPE, table, ratings)
    corpora = read_corpora(work, readers)
    healthy = corpora.pop("bref").prefixed("bref")
    # C2SI keeps the ids that its users know; the other corpora's start with their names.
    rated = [corpora.pop("c2si"), *(corpus.prefixed(key) for key, corpus in corpora.items())]
    train, reference = split_healthy(healthy, layouts.bref.reference_share, config.seed)
    write_manifests(work, train, reference, rated)


if __name__ == "__main__":
    with errors_as_messages():
        main(Path(sys.argv[1]))
