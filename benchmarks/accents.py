"""The Speech Accent Archive: does every reading align, and are its miscues real?"""

from collections import defaultdict

import numpy as np
from speech import parser, print_table

import clairvoix
from clairvoix.data.audio import read_audio
from clairvoix.data.files import read_text
from clairvoix.data.tables import read_table
from clairvoix.reading.result import Result

_RECOGNISER = "facebook/wav2vec2-base-960h"  # It has no language model, so it keeps repetitions.
_CONTEXT_SECONDS = 0.8


def show_beside_a_recogniser(results: list[Result]) -> None:
    """Each miscue, with what an independent recogniser hears around it."""
    from transformers import pipeline

    recognise = pipeline("automatic-speech-recognition", _RECOGNISER, device="cpu")
    for result in results:
        heard = recognise(read_audio(result.utterance).samples, return_timestamps="word")
        print(f"{result.utterance.id}: {heard['text'].lower()}")
        for word in (word for word in result.reading.words if word.miscue):
            start, end = word.start - _CONTEXT_SECONDS, word.end + _CONTEXT_SECONDS
            near = [
                c["text"]
                for c in heard["chunks"]
                if c["timestamp"][1] > start and c["timestamp"][0] < end
            ]
            miscue = f"{word.start:.1f}-{word.end:.1f} {word.miscue} {word.word or ''}"
            print(f"  {miscue}: {' '.join(near).lower()}")
        print("  skipped:", *(word.word for word in result.reading.skipped))


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--show", type=int, default=0, help="list the miscues of this many readings"
    )
    options.add_argument("--seed", type=int, default=0, help="which readings are shown")
    arguments = options.parse_args()
    folder = arguments.corpora / "accent-archive"
    text = read_text(folder / "reading-passage.txt")
    results = clairvoix.align(folder / "recordings", text=text, model=arguments.model).utterances
    rows = read_table(folder / "speakers.csv", ["filename", "native_language"])
    languages = {row.get("filename"): row.get("native_language") for row in rows}
    groups = defaultdict(list)
    for result in results:
        for name in ("all", languages[result.utterance.id]):
            groups[name].append(result)
    table = []
    for name, own in groups.items():
        words = sum(len(result.reading.by_position) for result in own)
        aligned = sum(len(result.reading.kept) for result in own) / words
        flagged = sum(sum(result.statistics.miscues.values()) for result in own) / words
        accepted = sum(result.status == "accepted" for result in own)
        table.append((name, len(own), accepted, f"{aligned:.1%}", f"{flagged:.1%}"))
    print_table(
        ("First language", "readings", "accepted", "words aligned", "miscues per word"), table
    )
    if arguments.show:
        chosen = np.random.default_rng(arguments.seed).permutation(len(results))[: arguments.show]
        show_beside_a_recogniser([results[index] for index in chosen])


if __name__ == "__main__":
    main()
