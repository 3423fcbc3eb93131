"""An hour in one file: peak memory, and whether words lie where they do in the short files."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from speech import librispeech, parser, print_table, read_aloud, strict

from clairvoix import load_model
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.model import Model

_IN_PLACE_SECONDS = 0.1


def join(part: Path, minutes: float, audio: Path, model: Model) -> np.ndarray:
    """Writes the long file and its prompt. Returns each word's times, from its own short file."""
    times, texts = [], []
    with soundfile.SoundFile(audio, "w", SAMPLE_RATE, 1) as file:
        for utterance in librispeech(part):
            offset, samples = file.frames / SAMPLE_RATE, read_audio(utterance).samples
            if offset >= 60 * minutes:
                break
            words = read_aloud(model, samples, utterance.text).reading.words
            times += [(offset + word.start, offset + word.end) for word in words]
            texts.append(utterance.text)
            file.write(samples)
    audio.with_suffix(".txt").write_text("\n".join(texts))
    return np.array(times)


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--minutes", type=float, nargs="+", default=[6, 60], help="in rising order"
    )
    options.add_argument("--verb", default="align", choices=["align", "assess"])
    arguments = options.parse_args()
    model, rows = load_model(arguments.model), []
    for minutes in arguments.minutes:
        with tempfile.TemporaryDirectory() as name:
            audio, out = Path(name, "long.wav"), Path(name, "out")
            truth = join(
                arguments.corpora / "LibriSpeech" / "test-clean", minutes, audio, strict(model)
            )
            started = time.perf_counter()
            command = [
                sys.executable,
                "-m",
                "clairvoix",
                arguments.verb,
                audio,
                out,
                "--model",
                model.folder,
            ]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - started
            line = json.loads((out / "utterances.jsonl").read_text())
        kept = [word for word in line["words"] if word["kept"]]
        shifts = np.abs([(w["start"], w["end"]) - truth[w["position"]] for w in kept]).max(axis=1)
        gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
        in_place = np.sum(shifts <= _IN_PLACE_SECONDS) / len(truth)
        rows.append(
            (
                f"{minutes:g}",
                len(truth),
                line["status"],
                f"{in_place:.2%}",
                f"{gigabytes:.2f}",
                round(seconds),
            )
        )
    print_table(
        ("Minutes", "words", "status", "both edges within 0.1 s", "peak GB", "seconds"), rows
    )


if __name__ == "__main__":
    main()
