"""Stages 0 and 1 of a scaffolded recipe: a table of healthy recordings, and one to assess."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from clairvoix.data.corpus import Corpus, split_healthy
from clairvoix.data.corpus_table import TableLayout, read_corpus_table
from clairvoix.errors import UserError
from clairvoix.recipe import progress
from clairvoix.records import build


@dataclass(frozen=True)
class TwoTables:
    healthy: TableLayout
    assessed: TableLayout
    reference_share: float


def get_corpora(recipe: Path, work: Path) -> None:
    layout = build(TwoTables, progress.read_config(work).corpus, "corpus")
    tables = {"healthy": recipe / layout.healthy.table, "assessed": recipe / layout.assessed.table}
    # A wrong path is refused now, before the work folder remembers it.
    if missing := [str(path) for path in tables.values() if not path.is_file()]:
        raise UserError(f"there is no table {' or '.join(missing)}; see conf/recipe.yaml")
    progress.remember_corpora(work, {name: path.parent for name, path in tables.items()})


def import_corpora(recipe: Path, work: Path) -> None:
    from clairvoix.recipe.manifests import read_corpora, write_manifests  # Lhotse is slow to load.

    config = progress.read_config(work)
    layout = build(TwoTables, config.corpus, "corpus")

    def read(table: TableLayout, ratings: list[str]) -> Corpus:
        return read_corpus_table(Path(table.table).name, recipe, table, ratings)

    readers = {
        "healthy": partial(read, layout.healthy, []),
        "assessed": partial(read, layout.assessed, list(config.ratings.overall)),
    }
    healthy, assessed = read_corpora(work, readers).values()
    healthy = _without_assessed(healthy, assessed)
    if config.init and config.init.train != "all":  # No network trains, so all are the reference.
        write_manifests(work, [], healthy.unsplit(), assessed)
    else:
        write_manifests(
            work, *split_healthy(healthy, layout.reference_share, config.seed), assessed
        )


def _without_assessed(healthy: Corpus, assessed: Corpus) -> Corpus:
    """Someone whom the model has learnt as healthy would score better than anyone else can."""
    shared = {u.speaker for u in healthy.utterances} & {u.speaker for u in assessed.utterances}
    problems = [
        f"speaker {name} is in both tables, and is left out of the healthy one; "
        "if these are two people, give them two names"
        for name in sorted(shared)
    ]
    kept = [utterance for utterance in healthy.utterances if utterance.speaker not in shared]
    return replace(healthy, utterances=kept, problems=healthy.problems + problems)
