"""Stage 1. The pipeline's sets are the aligner's (train), the validator's (rated) and the test
set (reference, to which nothing is fitted up to stage 6)."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from layout import SYNTHETIC_TABLE, read_layout
from rooms import sentences_at_home

from clairvoix.data.corpus_table import TableLayout, read_corpus_table
from clairvoix.errors import errors_as_messages
from clairvoix.recipe import progress
from clairvoix.recipe.manifests import read_corpora, write_manifests


def main(work: Path) -> None:
    config, folder = progress.read_config(work), progress.corpus_folders(work)["french"]
    layout = read_layout(config)
    readers = {
        name: partial(read_corpus_table, name, folder, layout.tables[name])
        for name in layout.aligner + layout.validator + layout.test
    }
    corpora = {name: corpus.prefixed(name) for name, corpus in read_corpora(work, readers).items()}
    train, rated, test = (
        [corpora[name] for name in names]
        for names in (layout.aligner, layout.validator, layout.test)
    )
    if layout.synthetic_voices:
        voices = read_corpus_table("synthetic voices", work, TableLayout(table=SYNTHETIC_TABLE))
        train.append(voices.prefixed("synthetic"))
    rng = np.random.default_rng(config.seed)
    rated = [sentences_at_home(corpus, work / "corpora/at_home", rng) for corpus in rated]
    write_manifests(work, train, test, rated)


if __name__ == "__main__":
    with errors_as_messages():
        main(Path(sys.argv[1]))
