"""`clairvoix align` and `mfa align` on one corpus, with two jobs each and start-up included."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile
from peers import run_mfa, write_mfa_input
from speech import librispeech, parser, print_table


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--mfa-model", type=Path, required=True, help="what peers.py trained")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus, dictionary = write_mfa_input(
            librispeech(arguments.corpora / "LibriSpeech/test-clean"), folder
        )
        hours = sum(soundfile.info(path).duration for path in corpus.glob("*/*.wav")) / 3600
        model = ["--model", arguments.model] if arguments.model else []

        def ours(verb: str) -> bool:
            command = [
                sys.executable,
                "-m",
                "clairvoix",
                verb,
                corpus,
                folder / verb,
                "--nj",
                "2",
                *model,
            ]
            return subprocess.run(command, capture_output=True).returncode == 0

        runs = {
            "mfa align": lambda: run_mfa(
                folder, "align", corpus, dictionary, arguments.mfa_model, folder / "mfa", "-j", 2
            ),
            "clairvoix align": lambda: ours("align"),
            "clairvoix assess": lambda: ours("assess"),
        }
        seconds = {}
        for title, run in runs.items():
            started = time.perf_counter()
            if not run():
                sys.exit(f"{title} failed")
            seconds[title] = time.perf_counter() - started
    rows = [
        (title, f"{own:.1f}", f"{seconds['mfa align'] / own:.1f}") for title, own in seconds.items()
    ]
    print_table((f"{hours:.1f} hours", "seconds", "times as fast as MFA"), rows)


if __name__ == "__main__":
    main()
