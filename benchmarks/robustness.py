"""How far scores move under changes that are not pronunciation."""

import tempfile
from pathlib import Path

import numpy as np
import soundfile
import soxr
from speech import librispeech, parser, print_table, speechocean

import clairvoix
from clairvoix.data.audio import SAMPLE_RATE, read_audio

_SCORES = ("total", "regression_total")


def with_room_tone(samples: np.ndarray) -> np.ndarray:
    """The recording's own quietest 0.2 s, again and again."""
    pieces = samples[: len(samples) // 3200 * 3200].reshape(-1, 3200)
    quiet = pieces[pieces.std(axis=1).argmin()]
    return np.concatenate([*[quiet, quiet[::-1]] * 12, quiet, samples, *[quiet, quiet[::-1]] * 12])


# Each gives samples, their rate and a kind of file.
_CHANGES = {
    "none": lambda x: (x, SAMPLE_RATE, "wav"),
    "gain of -20 dB": lambda x: (x / 10, SAMPLE_RATE, "wav"),
    "MP3": lambda x: (x, SAMPLE_RATE, "mp3"),
    "resampled to 44.1 kHz": lambda x: (soxr.resample(x, SAMPLE_RATE, 44100), 44100, "wav"),
    "10 s of digital silence": lambda x: (np.pad(x, 5 * SAMPLE_RATE), SAMPLE_RATE, "wav"),
    "10 s of room tone": lambda x: (with_room_tone(x), SAMPLE_RATE, "wav"),
}


def assess(utterances, change, model) -> clairvoix.Results:
    with tempfile.TemporaryDirectory() as folder:
        for utterance in utterances:
            samples, rate, kind = change(read_audio(utterance).samples)
            path = Path(folder, utterance.speaker, f"{utterance.id}.{kind}")
            path.parent.mkdir(exist_ok=True)
            soundfile.write(path, samples.clip(-1, 1), rate)
            path.with_suffix(".txt").write_text(utterance.text)
        return clairvoix.assess(folder, model=model)


def measures(results: clairvoix.Results) -> list[np.ndarray]:
    scores = [[result.scores[name] for result in results.utterances] for name in _SCORES]
    return [*map(np.array, scores), np.array([own.anps.overall for own in results.speakers])]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--part", default="test", help="of speechocean762")
    options.add_argument("--every", type=int, default=12, help="take one speaker in so many")
    arguments = options.parse_args()
    model = clairvoix.load_model(arguments.model)
    learners = [u for u, _ in speechocean(arguments.corpora / "speechocean762", arguments.part)]
    speakers = sorted({utterance.speaker for utterance in learners})[:: arguments.every]
    learners = [utterance for utterance in learners if utterance.speaker in speakers]
    found = {name: measures(assess(learners, change, model)) for name, change in _CHANGES.items()}
    plain = found.pop("none")
    rows = [
        (name, *(f"{np.abs(a - b).mean():.3f}" for a, b in zip(own, plain, strict=True)))
        for name, own in found.items()
    ]
    title = f"Mean change: {len(learners)} sentences, {len(speakers)} speakers"
    print_table((title, *_SCORES, "global ANPS"), rows)
    natives = librispeech(arguments.corpora / "LibriSpeech/test-clean")[:: arguments.every]
    means = (f"{own.mean():.2f}" for own in measures(assess(natives, _CHANGES["none"], model))[:2])
    print_table(("Mean score", *_SCORES), [(f"{len(natives)} readings by natives", *means)])


if __name__ == "__main__":
    main()
