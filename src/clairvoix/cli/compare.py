"""The command that compares speakers."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

import clairvoix
from clairvoix.cli.options import chosen_model, model_options

_PATH = click.Path(path_type=Path)
_SHOWN = 10


@click.command()
@click.argument("source", metavar="INPUT", type=_PATH)
@click.argument("out", type=_PATH)
@click.option("--text", help="One prompt for all the recordings.")
@click.option("--allow-commands", is_flag=True, help="Run the commands in a Kaldi wav.scp.")
@model_options
@click.option(
    "--events",
    type=click.Choice(["auto", "passage", "phones", "vowels"]),
    default="auto",
    help="The sounds to contrast. [default: the passage if the text is common, else phones]",
)
@click.option(
    "--distance",
    type=click.Choice(["contrast", "substance"]),
    default="contrast",
    help="Substance compares the sounds themselves, and so the voices. [default: contrast]",
)
@click.option("--speakers", type=_PATH, help="A table: speaker, sex, age, first_language.")
@click.option("--nj", type=click.IntRange(1), default=1, help="Parallel jobs. [default: 1]")
def compare(out: Path, **options: Any) -> None:
    """Measure how far apart speakers' pronunciations are, and cluster them.

    INPUT is as for align, and holds two speakers or more.
    """
    loaded = chosen_model(*map(options.pop, ("model", "config", "lexicon", "strict")))
    found = clairvoix.compare(out=out, model=loaded, progress=True, **options)
    unfit = [result for result in found.utterances if result.status != "accepted"]
    for result in sorted(unfit, key=lambda result: result.status)[:_SHOWN]:
        click.echo(f"{result.status}: {result.utterance.id}: {' '.join(result.reasons)}", err=True)
    if unmeasured := found.unmeasured:
        names = ", ".join(unmeasured[:_SHOWN]) + ", ..." * (len(unmeasured) > _SHOWN)
        click.echo(f"Too little accepted speech in common with anyone else: {names}", err=True)
    if found.notice:
        click.echo(found.notice)
    counts = Counter(result.status for result in found.utterances)
    click.echo(found.method)
    click.echo(
        f"{counts['accepted']} accepted, {counts['rejected']} rejected, "
        f"{counts['error']} with errors. The results are in {out}; open browser.html"
    )
    sys.exit(1 if counts["error"] else 0)
