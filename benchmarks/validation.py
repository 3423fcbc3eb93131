"""How often fit recordings are accepted, and unfit ones rejected."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.signal import lfilter
from speech import librispeech, parser, print_table, read_aloud, speechocean

from clairvoix import load_model
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.utterance import Utterance
from clairvoix.model import Model

Trial = tuple[np.ndarray, str]
_NOISE_TRIALS = 300


def own_prompts(utterances: Sequence[Utterance]) -> Iterator[Trial]:
    return ((read_audio(utterance).samples, utterance.text) for utterance in utterances)


def wrong_prompts(utterances: Sequence[Utterance], rng: np.random.Generator) -> Iterator[Trial]:
    for samples, text in own_prompts(utterances):
        others = (utterances[n].text for n in rng.permutation(len(utterances)))
        yield samples, next(other for other in others if other != text)


def silences(utterances: Sequence[Utterance], rng: np.random.Generator) -> Iterator[Trial]:
    """Digital silence, and the last bit of a converter."""
    for number, utterance in enumerate(utterances):
        bits = rng.integers(-1, 2, round(SAMPLE_RATE * rng.uniform(1, 10))) * (number % 2)
        yield (bits / 32768).astype(np.float32), utterance.text


def noises(utterances: Sequence[Utterance], rng: np.random.Generator) -> Iterator[Trial]:
    """Hiss, rumble, hum, knocks and tunes."""
    for number, utterance in enumerate(utterances):
        time = np.arange(round(SAMPLE_RATE * rng.uniform(2, 10))) / SAMPLE_RATE
        white = rng.standard_normal(len(time))
        notes = np.repeat(220 * 2 ** (rng.integers(0, 24, 50) / 12), SAMPLE_RATE // 4)[: len(time)]
        knocks = lfilter([1], [1, -0.999], rng.random(len(time)) < 3 / SAMPLE_RATE)
        noise = [
            white,
            lfilter([1], [1, -0.98], white),  # Rumble.
            sum(np.sin(2 * np.pi * 50 * k * time) / k for k in range(1, 12)),  # Mains hum.
            knocks * lfilter([1], [1, -0.8], white),
            np.exp(-12 * (time % 0.25))
            * sum(np.sin(2 * np.pi * k * notes * time) / k for k in (1, 2, 3)),  # A tune.
        ][number % 5]
        noise = noise + 0.001 * white
        yield (0.5 * noise / np.abs(noise).max()).astype(np.float32), utterance.text


def tally(name: str, trials: Iterable[Trial], model: Model) -> list[object]:
    results = [read_aloud(model, *trial) for trial in trials]
    accepted = np.mean([result.status == "accepted" for result in results])
    kept, words = (
        sum(len(getattr(r.reading, key)) for r in results) for key in ("kept", "by_position")
    )
    return [name, len(results), f"{accepted:.1%}", f"{1 - accepted:.1%}", f"{kept / words:.1%}"]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    model, rng = load_model(arguments.model), np.random.default_rng(0)
    natives = librispeech(arguments.corpora / "LibriSpeech" / "test-clean")
    rated = speechocean(arguments.corpora / "speechocean762", "test")
    rated.sort(
        key=lambda pair: np.mean([s for w in pair[1]["words"] for s in w["phones-accuracy"]])
    )
    learners = [utterance for utterance, _ in rated]
    mixed = [[natives, learners][n % 2][n] for n in range(_NOISE_TRIALS)]
    groups = {
        "LibriSpeech": own_prompts(natives),
        "speechocean762": own_prompts(learners),
        "its lowest-rated tenth": own_prompts(learners[: len(learners) // 10]),
        "LibriSpeech, wrong prompt": wrong_prompts(natives, rng),
        "speechocean762, wrong prompt": wrong_prompts(learners[::3], rng),
        "silence": silences(mixed, rng),
        "noise": noises(mixed, rng),
    }
    header = ("Recordings", "n", "accepted", "rejected", "words aligned")
    print_table(header, [tally(name, trials, model) for name, trials in groups.items()])


if __name__ == "__main__":
    main()
