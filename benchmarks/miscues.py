"""Recall of miscues planted in real speech, and how often words that were read are flagged."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from planting import KINDS, MIN_PHONES, MIN_WORDS, Planter
from speech import librispeech, parser, print_table, read_aloud, speechocean, strict

from clairvoix import load_model
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.utterance import Utterance
from clairvoix.model import Model

_MISCUES = ("repetition", "truncation", "substitution", "insertion", "skip")


def planted_recall(utterances: Sequence[Utterance], model: Model, trials: int) -> dict[str, float]:
    rng, forced = np.random.default_rng(0), strict(model)
    words = sorted({word.lower() for u in utterances for word in u.text.split()})
    vocabulary = [word for word in words if len(model.lexicon.pronounce(word)[0]) >= MIN_PHONES]
    long_enough = [u for u in utterances if len(u.text.split()) >= MIN_WORDS]
    found, done = Counter(), 0
    for index in rng.permutation(len(long_enough)):
        if done == trials:
            break
        samples = read_audio(long_enough[index]).samples
        clean = read_aloud(forced, samples, long_enough[index].text).reading.words
        if not any(len(word.phones) > MIN_PHONES for word in clean[1:-1]):
            continue  # There is no word long enough to break off.
        done += 1
        planter = Planter(samples, SAMPLE_RATE, clean, vocabulary, rng)
        for kind in KINDS:
            planted = kind(planter)
            result = read_aloud(model, planted.signal, " ".join(planted.words))
            found[kind.__name__] += planted.found(result.reading)
            found["accepted"] += (result.status == "accepted") / len(KINDS)
    return {name: count / done for name, count in found.items()}


def flagged(name: str, utterances: Sequence[Utterance], model: Model) -> list[object]:
    """Miscues of each kind per word of the prompts."""
    counts, words = Counter(), 0
    for utterance in utterances:
        result = read_aloud(model, read_audio(utterance).samples, utterance.text)
        counts.update(result.statistics.miscues)
        words += len(result.reading.by_position)
    shares = [counts.total(), *(counts[kind] for kind in _MISCUES)]
    return [name, words, *(f"{count / words:.1%}" for count in shares)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--trials", type=int, default=300, help="of each kind")
    arguments = options.parse_args()
    model = load_model(arguments.model)
    natives = librispeech(arguments.corpora / "LibriSpeech" / "test-clean")
    recall = planted_recall(natives, model, arguments.trials)
    accepted = recall.pop("accepted")
    rows = [
        *recall.items(),
        ("mean", np.mean([*recall.values()])),
        ("(readings accepted)", accepted),
    ]
    print_table(("Planted", "Found"), [(name.replace("_", " "), f"{v:.1%}") for name, v in rows])
    learners = speechocean(arguments.corpora / "speechocean762", "test")
    learners.sort(
        key=lambda pair: np.mean([s for w in pair[1]["words"] for s in w["phones-accuracy"]])
    )
    tenth = len(learners) // 10
    groups = {
        "LibriSpeech": natives,
        "learners, better half": [utterance for utterance, _ in learners[5 * tenth :]],
        "learners, lowest tenth": [utterance for utterance, _ in learners[:tenth]],
    }
    print_table(
        ("Nothing planted", "words", "flagged", *_MISCUES),
        [flagged(*g, model) for g in groups.items()],
    )


if __name__ == "__main__":
    main()
