"""What ANPS responds to in real speech, and what it must not respond to."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from sklearn.metrics import roc_auc_score
from speech import librispeech, parser, print_table, read_aloud, strict

import clairvoix
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.files import read_text
from clairvoix.data.tables import read_table
from clairvoix.speakers import compare_sittings

_SPLICES = {
    "consonant [-nasal]": {"B": "M", "D": "N", "G": "NG"},
    "consonant [+voiced]": dict(
        zip("B D G V DH Z ZH JH".split(), "P T K F TH S SH CH".split(), strict=True)
    ),
}
_SHARES = (0.25, 0.5, 0.75, 1.0)
_SPLICED_SPEAKERS, _SPLICED_SECONDS, _READING_SECONDS = 6, 60, 30


def assess(readings, model):
    """One sitting, from pairs of samples and a text."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "speaker").mkdir()
        for number, (samples, text) in enumerate(readings):
            soundfile.write(Path(folder, f"speaker/{number}.wav"), samples, SAMPLE_RATE)
            Path(folder, f"speaker/{number}.txt").write_text(text)
        return clairvoix.assess(folder, model=model).speakers[0]


def take(utterances, seconds):
    readings = []
    while utterances and sum(len(samples) for samples, _ in readings) < seconds * SAMPLE_RATE:
        utterance = utterances.pop(0)
        readings.append((read_audio(utterance).samples, utterance.text))
    return readings


def spliced(readings, phones, swaps, share, rng):
    """A share of the phones in `swaps` give way to another of the same speaker's phones."""
    donors = {}
    for (samples, _), own in zip(readings, phones, strict=True):
        for name, start, end in own:
            donors.setdefault(name, []).append(samples[start:end])
    for (samples, text), own in zip(readings, phones, strict=True):
        pieces, done = [], 0
        for name, start, end in own:
            if swaps.get(name) in donors and rng.random() < share:
                choices = donors[swaps[name]]
                pieces += [samples[done:start], choices[rng.integers(len(choices))]]
                done = end
        yield np.concatenate([*pieces, samples[done:]]), text


def splices(speakers, model) -> None:
    rng, forced, drops = np.random.default_rng(0), strict(model), {}
    for utterances in speakers[:_SPLICED_SPEAKERS]:
        readings = take(list(utterances), _SPLICED_SECONDS)
        phones = [
            [
                (phone.phone, round(phone.start * SAMPLE_RATE), round(phone.end * SAMPLE_RATE))
                for word in read_aloud(forced, *reading).reading.words
                for phone in word.phones
            ]
            for reading in readings
        ]
        plain = assess(readings, model).anps.local
        for (feature, swaps), share in itertools.product(_SPLICES.items(), _SHARES):
            local = assess(spliced(readings, phones, swaps, share, rng), model).anps.local
            fall = [plain[name].value - local[name].value for name in plain]
            drops.setdefault((feature, share), []).append(fall)
    rows, language = [], model.language
    for (feature, share), each in drops.items():
        fall = dict(zip(plain, np.mean(each, axis=0), strict=True))
        # A feature is related if a replaced phone has it and its replacement does not.
        unrelated = [
            fall[own.name]
            for own in model.reference.detectors
            if (has := {language.classes[number] for number in own.classes})
            if not any(old in has and new not in has for old, new in _SPLICES[feature].items())
        ]
        values = (fall[feature], np.mean(unrelated), max(unrelated))
        rows.append((feature, f"{share:.0%}", *(f"{value:.3f}" for value in values)))
    print_table(("Feature", "spliced", "its fall", "unrelated: mean", "largest"), rows)


def unchanged_speakers(speakers, model) -> None:
    marks = []
    for utterances in map(list, speakers):
        first, second = (assess(take(utterances, _READING_SECONDS), model) for _ in range(2))
        changes = compare_sittings(first, second)
        marks += [change.marked for change in changes if change.kind == "anps"]
    row = (f"{len(speakers)} speakers, two texts each", len(marks), f"{np.mean(marks):.1%}")
    print_table(("Unchanged speakers", "scores", "marked as changed"), [row])


def accents(folder: Path, model) -> None:
    table = read_table(folder / "speakers.csv", ["filename", "native_language", "sex"])
    known = {row.get("filename"): (row.get("native_language"), row.get("sex")) for row in table}
    text = read_text(folder / "reading-passage.txt")
    speakers = clairvoix.assess(folder / "recordings", text=text, model=model).speakers

    def group(language, sex=None):
        kinds = [(own, known[own.sitting.speaker]) for own in speakers if own.accepted]
        return [own for own, (first, s) in kinds if first == language and sex in (None, s)]

    rows = []
    for sexes in [(None, None), *itertools.product(("female", "male"), repeat=2)]:
        natives, others = group("english", sexes[0]), group("arabic", sexes[1])
        labels = [True] * len(natives) + [False] * len(others)
        auc = roc_auc_score(labels, [own.anps.overall for own in natives + others])
        sizes = (
            f"{len(own)} {sex or ''}" for own, sex in zip((natives, others), sexes, strict=True)
        )
        rows.append((*sizes, f"{auc:.3f}"))
    print_table(("Natives", "Arabic speakers", "AUC of global ANPS"), rows)
    rows = []
    for name in ("english", "arabic"):
        below = [len({*model.healthy.below(own.anps)} - {"global"}) for own in group(name)]
        mean = np.mean([own.anps.overall for own in group(name)])
        rows.append((name, f"{mean:.3f}", f"{np.mean(below) / len(model.reference.detectors):.1%}"))
    print_table(("First language", "mean ANPS", "features below the healthy range"), rows)


def main() -> None:
    arguments = parser(__doc__).parse_args()
    model = clairvoix.load_model(arguments.model)
    natives = librispeech(arguments.corpora / "LibriSpeech/test-clean")
    speakers = [list(own) for _, own in itertools.groupby(natives, lambda u: u.speaker)]
    splices(speakers, model)
    unchanged_speakers(speakers, model)
    accents(arguments.corpora / "accent-archive", model)


if __name__ == "__main__":
    main()
