"""The commands that users run on their own recordings."""

import atexit
import gc
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import click

import clairvoix
from clairvoix.cli.compare import compare
from clairvoix.cli.new_recipe import new_recipe
from clairvoix.cli.options import chosen_model, combined, model_options
from clairvoix.cli.recipe import recipe
from clairvoix.cli.serve import serve
from clairvoix.cli.validate import validate
from clairvoix.errors import UserError, errors_as_messages
from clairvoix.report.languages import wording_files

_PATH = click.Path(path_type=Path)
_SHOWN_FAILURES = 10
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    # NumPy's own threads would only compete with torch's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Torch's import makes a great many objects, and so does an alignment; hardly any are garbage.
    # At its usual pace the collector would go through them again and again, and once more at exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    with errors_as_messages():
        commands(prog_name="clairvoix")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(clairvoix.__version__, prog_name="clairvoix")
def commands() -> None:
    """Assess recordings of people reading a known text."""


commands.add_command(new_recipe)
commands.add_command(recipe)
commands.add_command(compare)
commands.add_command(serve)
commands.add_command(validate)


_run_options = combined(
    click.argument("source", metavar="INPUT", type=_PATH),
    click.argument("out", type=_PATH),
    click.option("--text", help="One prompt for all the recordings."),
    click.option("--allow-commands", is_flag=True, help="Run the commands in a Kaldi wav.scp."),
    model_options,
    click.option(
        "--keep",
        type=click.Choice(["last", "best", "mean"]),
        help="Which of several attempts at a word counts. [default: last]",
    ),
    click.option(
        "--write",
        "formats",
        type=click.Choice(["audio", "ctm", "lbl", "lhotse", "trimmed"]),
        multiple=True,
        help="A further output; may be repeated. With audio, a click in the report plays a word.",
    ),
    click.option("--nj", type=click.IntRange(1), default=1, help="Parallel jobs. [default: 1]"),
)


@commands.command()
@_run_options
@click.option("--prosody", is_flag=True, help="Also measure F0 and intensity.")
def align(**options: Any) -> None:
    """Align readings with their prompts, and decide which are fit to assess.

    INPUT is an audio file, a folder of audio with .txt or .lab prompts, a Kaldi data directory,
    Lhotse cuts, or a table with the columns file and text.
    """
    _run(clairvoix.align, **options)


@commands.command()
@_run_options
@click.option("--no-prompt", is_flag=True, help="Give only the scores that need no text.")
@click.option(
    "--report-language",
    type=click.Choice(list(wording_files())),
    help="[default: the model's language if it is one of these, else en]",
)
def assess(**options: Any) -> None:
    """Align, validate and score readings, and write a report.

    INPUT is as for align.
    """
    _run(clairvoix.assess, **options)


@commands.command()
@click.argument("text")
@click.argument("out", type=_PATH)
@model_options
def grammar(text: str, out: Path, **options: Any) -> None:
    """Save or draw a prompt's grammar.

    OUT's ending picks the form: .k2 or .fst (text, with the labels in OUT.symbols), .dot, or,
    with Graphviz installed, .svg, .png or .pdf.
    """
    from clairvoix.alignment import export
    from clairvoix.alignment.grammar import make_grammar
    from clairvoix.data.files import write_text
    from clairvoix.lang.prompt import make_prompt

    model = chosen_model(**options)
    prompt = make_prompt(text, model.lexicon)
    made = make_grammar(len(prompt), model.config.grammar)
    if out.exists():
        raise UserError(f"{out} exists; choose another name")
    if out.suffix in (".k2", ".fst"):
        write_text(out, (export.as_k2 if out.suffix == ".k2" else export.as_openfst)(made, prompt))
        table = "".join(
            f"{name} {number}\n" for name, number in export.symbols(made, prompt).items()
        )
        write_text(Path(f"{out}.symbols"), table)
    elif out.suffix == ".dot":
        write_text(out, export.as_dot(made, prompt))
    elif out.suffix not in (".svg", ".png", ".pdf"):
        raise UserError(f"{out} must end in .k2, .fst, .dot, .svg, .png or .pdf")
    elif shutil.which("dot"):
        command = ["dot", f"-T{out.suffix[1:]}", f"-o{out.absolute()}"]
        sys.exit(subprocess.run(command, input=export.as_dot(made, prompt).encode()).returncode)
    else:
        raise UserError("drawing needs Graphviz's dot; install it, or save a .dot file")


def _run(verb: Callable[..., "clairvoix.Results"], out: Path, **options: Any) -> NoReturn:
    settings = {
        name: options.pop(name) for name in ("model", "config", "lexicon", "strict", "keep")
    }
    results = verb(out=out, model=chosen_model(**settings), progress=True, **options)
    unfit = [result for result in results.utterances if result.status != "accepted"]
    for result in sorted(unfit, key=lambda result: result.status)[:_SHOWN_FAILURES]:
        click.echo(f"{result.status}: {result.utterance.id}: {' '.join(result.reasons)}", err=True)
    if results.notice:
        click.echo(results.notice)
    if len(results.utterances) == 1 and not unfit and (scores := results.utterances[0].scores):
        click.echo(", ".join(f"{name} {value:.1f}" for name, value in scores.items()))
    if results.guessed:
        click.echo(
            f"Words pronounced by G2P: {len(results.guessed)}; see {out / 'guessed_words.txt'}"
        )
    counts = Counter(result.status for result in results.utterances)
    click.echo(
        f"{counts['accepted']} accepted, {counts['rejected']} rejected, "
        f"{counts['error']} with errors. The results are in {out}"
    )
    sys.exit(1 if counts["error"] else 0)
