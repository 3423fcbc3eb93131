"""Each verb, the CNN and a recipe's steps, timed beside their peers or baselines."""

import sys
import tempfile
from pathlib import Path

from speech import librispeech, parser, print_table, speechocean
from speed_cnn import inference_rows, training_rows
from speed_commands import Commands
from speed_recipe import recipe_rows
from timing import Row

from clairvoix import load_model

_BESIDE_MFA = ("sentence", "corpus", "learners")
_PARTS = (*_BESIDE_MFA, "inference", "training", "recipe")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--mfa-model", type=Path, help="what peers.py trained")
    options.add_argument("--work-dir", type=Path, help="a recipe's work folder, after a whole run")
    options.add_argument(
        "--parts",
        nargs="+",
        choices=_PARTS,
        help="by default all but learners, and recipe only with --work-dir",
    )
    options.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth file")
    arguments = options.parse_args()
    left_out = ("learners",) if arguments.work_dir else ("learners", "recipe")
    parts = arguments.parts or [part for part in _PARTS if part not in left_out]
    if not arguments.mfa_model and set(parts) & set(_BESIDE_MFA):
        options.error(f"the parts {', '.join(_BESIDE_MFA)} need --mfa-model")
    if not arguments.work_dir and "recipe" in parts:
        options.error("the part recipe needs --work-dir")

    model = load_model(arguments.model)
    natives = librispeech(arguments.corpora / "LibriSpeech/test-clean")[:: arguments.every]

    def learners() -> list:
        rated = speechocean(arguments.corpora / "speechocean762", "test")
        return [utterance for utterance, _ in rated[:: arguments.every]]

    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        commands = Commands(model, arguments.mfa_model, Path(scratch))
        measures = {
            "sentence": lambda: commands.sentence(natives),
            "corpus": lambda: commands.corpus("LibriSpeech", natives, ("align", "assess")),
            "learners": lambda: commands.corpus("speechocean762", learners(), ("align",)),
            "inference": lambda: inference_rows(natives, len(model.language.phones)),
            "training": lambda: training_rows(natives, len(model.language.phones)),
            "recipe": lambda: recipe_rows(arguments.work_dir, arguments.mfa_model),
        }
        try:
            for part in parts:
                print(f"Timing: {part}", file=sys.stderr)
                rows.extend(measures[part]())
        finally:  # A part that fails does not cost the figures before it.
            print_table(("Work", "Measured", "Peer or baseline", "Its figure", "Ratio"), rows)


if __name__ == "__main__":
    main()
