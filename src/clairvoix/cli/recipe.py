"""The commands that the scripts in `steps/` launch."""

import importlib
import logging
from pathlib import Path

import click

_PATH = click.Path(path_type=Path)
# Each step's module and function in `clairvoix.recipe`.
_STEPS = {
    "make-lexicon": ("preparation", "make_lexicon"),
    "compute-features": ("preparation", "extract_features"),
    "train-aligner": ("alignment", "train"),
    "align": ("alignment", "align"),
    "import-alignments": ("alignment", "import_alignments"),
    "validate": ("validation", "validate"),
    "train-classifier": ("classification", "train"),
    "evaluate-classifier": ("classification", "evaluate"),
    "run-classifier": ("classification", "listen"),
    "find-detectors": ("interpretation", "detect"),
    "score-features": ("interpretation", "score_features"),
    "learn-ratings": ("regression", "learn_ratings"),
    "write-report": ("conclusion", "conclude"),
}


@click.group()
def recipe() -> None:
    """The steps behind run.sh."""


@recipe.command()
@click.argument("work", type=_PATH)
@click.option("--config", "configs", type=_PATH, multiple=True, help="Later files win.")
@click.option("--corpus", "corpora", type=(str, _PATH), multiple=True, help="A name and a folder.")
@click.option("--stage", type=int, default=0)
@click.option("--importing", is_flag=True, help="The user's alignments replace stages 4 to 6.")
def start(
    work: Path, configs: list[Path], corpora: list[tuple[str, Path]], stage: int, importing: bool
) -> None:
    """Check that a run can start at this stage, and record its settings."""
    from clairvoix.config import load_config
    from clairvoix.lang.language import load_language
    from clairvoix.recipe.progress import start_run

    config = load_config(*configs)
    load_language(config.language)
    start_run(work, config, dict(corpora), stage, importing)


@recipe.command()
@click.argument("work", type=_PATH)
@click.argument("stage", type=int)
def finish(work: Path, stage: int) -> None:
    """Record that a stage has ended."""
    from clairvoix.recipe.progress import mark_done

    mark_done(work, stage)


@recipe.command()
@click.argument("name", type=click.Choice(list(_STEPS)))
@click.argument("work", type=_PATH)
@click.argument("arguments", nargs=-1)
@click.option("--job", type=(int, int), help="This job's number, from 1, and how many there are.")
def step(name: str, work: Path, arguments: list[str], job: tuple[int, int] | None) -> None:
    """Run one step, or one job's share of it."""
    import torch

    from clairvoix.recipe.work import Work

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    if job:  # One thread each, so that results do not depend on the number of jobs.
        torch.set_num_threads(1)
    module, function = _STEPS[name]
    run = getattr(importlib.import_module(f"clairvoix.recipe.{module}"), function)
    run(Work(work, *job or ()), *arguments)
