"""Stage 0: a table of the readers, which is also an INPUT for `clairvoix compare`."""

from collections import Counter

from readers import COLUMNS, TABLE, find_readers
from settings import Settings

from clairvoix.data.tables import write_table
from clairvoix.recipe.experiment import Experiment, run_stage


def list_readers(experiment: Experiment[Settings]) -> list[str]:
    readers = find_readers(experiment.given["accent_archive"])
    write_table(experiment.work / TABLE, map(vars, readers), COLUMNS)
    counts = Counter(reader.first_language.title() for reader in readers).most_common()
    languages = ", ".join(f"{name} {count}" for name, count in counts[:10])
    return [
        "Written by `run.sh`; [README.md](README.md) gives the methods and the corpora's credits.",
        f"{len(readers)} readers of one paragraph. The commonest first languages: {languages}. "
        "The settings were chosen on the tuning half, alternate rows of the archive's table.",
        *filter(None, [experiment.model.notice]),
    ]


if __name__ == "__main__":
    run_stage(Settings, list_readers)
