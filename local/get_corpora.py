"""Stage 0: takes the user's corpora, or synthesises stand-ins for them."""

from pathlib import Path

import click
from layouts import NAMES, read_layouts
from standins import make_standins

from clairvoix.errors import errors_as_messages
from clairvoix.recipe import progress


@click.command()
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--corpus", "given", type=(str, click.Path(path_type=Path)), multiple=True)
def main(work: Path, given: list[tuple[str, Path]]) -> None:
    config, before = progress.read_config(work), progress.remembered_corpora(work)
    layouts = read_layouts(config)
    if given or (before and not before.synthetic):
        remembered = progress.corpus_folders(work)
        folders = {name: remembered[name] for name in NAMES if name in remembered} | dict(given)
    else:
        assert layouts.standins  # Without corpora, run.sh adds conf/standins.yaml.
        folders = make_standins(work / "corpora", layouts.standins, config.seed)
        progress.tell("No corpora were given: these are synthetic stand-ins, spoken by eSpeak NG.")
    progress.remember_corpora(work, folders | layouts.table_folders)


if __name__ == "__main__":
    with errors_as_messages():
        main()
