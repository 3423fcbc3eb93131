"""Processor time, peak memory and disk of stages 1 to 8, on a corpus and on copies of it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from speech import librispeech, parser, print_table

from clairvoix.data.tables import write_table

# Training lasts as long as the config says, whatever the corpus, so it is cut short here.
_SETTINGS = """
aligner: {epochs: [0.1]}
validation: {training_minutes: 10}
classifier: {epochs: 2, frames_per_epoch: 30000}
"""
_STAGES = range(1, 9)


def make_recipe(folder: Path, corpora: Path, copies: int) -> None:
    """Each copy's speakers are new ones, whose files link to the same audio."""
    command = [sys.executable, "-m", "clairvoix", "new-recipe", folder]
    subprocess.run(command, check=True, capture_output=True)
    (folder / "short.yaml").write_text(_SETTINGS)
    tables = {
        "healthy": librispeech(corpora / "LibriSpeech/train-clean-5") * copies,
        "assessed": librispeech(corpora / "LibriSpeech/test-clean")[: 20 * copies],
    }
    for name, utterances in tables.items():
        rows = []
        for number, utterance in enumerate(utterances):
            link = folder / "data" / f"{name}-{number}.flac"
            link.symlink_to(Path(utterance.file).resolve())
            speaker = f"{utterance.speaker}-{number * copies // len(utterances)}"
            rows.append({"file": link.name, "text": utterance.text, "speaker": speaker})
        write_table(folder / "data" / f"{name}.csv", rows, list(rows[0]))


def measure(folder: Path, stage: int) -> tuple[float, float]:
    """Seconds of processor time, and the largest process's gigabytes."""
    options = ["--init-model", "english", "--config", folder / "short.yaml", "--nj", 1]
    options += ["--stage", stage, "--stop-stage", stage]
    run = subprocess.Popen([folder / "run.sh", *map(str, options)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"stage {stage} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--copies", type=int, default=10)
    arguments = options.parse_args()
    columns = []
    for copies in (1, arguments.copies):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "recipe")
            make_recipe(folder, arguments.corpora, copies)
            found = [measure(folder, stage) for stage in (0, *_STAGES)][1:]
            disk = sum(path.stat().st_size for path in folder.glob("work/**/*")) / 2**30
        seconds, memory = zip(*found, strict=True)
        columns.append([*(f"{own:.0f}" for own in (*seconds, sum(seconds))), ""])
        columns.append([f"{own:.2f}" for own in (*memory, max(memory), disk)])
    units = [f"{unit}, x{n}" for n in (1, arguments.copies) for unit in ("seconds", "GB")]
    print_table(("Stage", *units), zip([*_STAGES, "all", "disk"], *columns, strict=True))


if __name__ == "__main__":
    main()
