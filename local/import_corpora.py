"""Stage 1: BREF as the healthy corpus, and C2SI as the rated one."""

import sys
from pathlib import Path

from bref import BrefLayout, read_bref
from c2si import C2siLayout, read_c2si

from clairvoix.cli.errors import errors_as_messages
from clairvoix.errors import unknown
from clairvoix.recipe import progress
from clairvoix.recipe.manifests import Corpus, write_manifests
from clairvoix.records import build

_KEYS = ("bref", "c2si", "standins")


def main(work: Path) -> None:
    config, folders = progress.read_config(work), progress.corpus_folders(work)
    for key in config.corpus.keys() - _KEYS:
        raise unknown("key", f"corpus.{key}", (f"corpus.{known}" for known in _KEYS))
    bref = build(BrefLayout, config.corpus["bref"], "corpus.bref")
    c2si = build(C2siLayout, config.corpus["c2si"], "corpus.c2si")
    problems: list[str] = []
    train, reference = read_bref(folders["bref"], bref, config.seed)
    rated, ratings = read_c2si(folders["c2si"], c2si, problems)
    kind = "a synthetic stand-in for " * (folders["bref"] / progress.SYNTHETIC_MARK).exists()
    write_manifests(
        work,
        train=Corpus(f"{kind}BREF", train),
        reference=Corpus(f"{kind}BREF", reference),
        rated=Corpus(f"{kind}C2SI", rated),
        ratings=ratings,
        problems=problems,
    )


if __name__ == "__main__":
    with errors_as_messages():
        main(Path(sys.argv[1]))
