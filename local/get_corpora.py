"""Stage 0: takes the user's BREF and C2SI, or synthesises stand-ins for them."""

from pathlib import Path

import click
from standins import Sizes, make_standins

from clairvoix.cli.errors import errors_as_messages
from clairvoix.recipe import progress
from clairvoix.records import build


@click.command()
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--corpus", "given", type=(str, click.Path(path_type=Path)), multiple=True)
def main(work: Path, given: list[tuple[str, Path]]) -> None:
    before = progress.remembered_corpora(work)
    if given or (before and not before.synthetic):
        folders = dict(given) or progress.corpus_folders(work)
    else:
        config = progress.read_config(work)
        sizes = build(Sizes, config.corpus.get("standins"), "corpus.standins")
        folders = make_standins(work / "corpora", sizes, config.seed)
        progress.tell("No corpora were given: these are synthetic stand-ins, spoken by eSpeak NG.")
    progress.remember_corpora(work, folders)


if __name__ == "__main__":
    with errors_as_messages():
        main()
