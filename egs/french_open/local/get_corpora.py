"""Stage 0: takes the folder of corpora, and synthesises further voices for the aligner."""

import multiprocessing
from pathlib import Path

import click
import numpy as np
import soundfile
from layout import SYNTHETIC_TABLE, read_layout
from synthesis import Voice, speak

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.data.files import read_text
from clairvoix.data.tables import write_table
from clairvoix.errors import UserError, errors_as_messages
from clairvoix.recipe import progress

_SENTENCES = Path(__file__).parents[3] / "local/text/sentences.txt"
_SENTENCES_PER_VOICE = 10
_VARIANTS = (
    "m1 f1 m2 f2 m3 f3 m4 f4 m5 f5 m6 Annie m7 linda Denis steph klatt klatt2 klatt3".split()
)


def record(folder: Path, number: int, seed: int) -> list[dict[str, str]]:
    rng = np.random.default_rng([seed, number])
    pace, pitch = int(rng.integers(140, 200)), int(rng.integers(25, 70))
    voice = Voice(_VARIANTS[number % len(_VARIANTS)], pace, pitch, snr_db=rng.uniform(28, 42))
    texts = rng.permutation(read_text(_SENTENCES).splitlines())[:_SENTENCES_PER_VOICE]
    rows = []
    for index, text in enumerate(texts.tolist()):
        rows.append({"file": f"{number}-{index}.wav", "speaker": str(number), "text": text})
        soundfile.write(folder / rows[-1]["file"], speak(text, voice, {}, rng), SAMPLE_RATE)
    return rows


@click.command()
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--corpus", "given", type=(str, click.Path(path_type=Path)), multiple=True)
def main(work: Path, given: list[tuple[str, Path]]) -> None:
    config, folders = progress.read_config(work), progress.corpus_folders(work) | dict(given)
    layout = read_layout(config)
    if not folders:
        raise UserError("give --french DIR; README.md, beside run.sh, says what it holds")
    # A wrong folder is refused now, before the work folder remembers it.
    for name in layout.aligner + layout.validator + layout.test:
        if not (folders["french"] / layout.tables[name].table).is_file():
            raise UserError(f"{folders['french']} has no {layout.tables[name].table}")
    progress.remember_corpora(work, folders)
    table = work / SYNTHETIC_TABLE
    table.parent.mkdir(parents=True, exist_ok=True)
    # One task per process gives each voice a fresh synthesiser.
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        tasks = [(table.parent, n, config.seed) for n in range(layout.synthetic_voices)]
        voices = pool.starmap(record, tasks, chunksize=1)
    write_table(table, [row for rows in voices for row in rows], ["file", "speaker", "text"])


if __name__ == "__main__":
    with errors_as_messages():
        main()
