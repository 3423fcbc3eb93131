"""Trains the validator's SVMs: on the user's verdicts, or on faults made from fit recordings."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from clairvoix.alignment.training import Transcribed
from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.features.mel import FRAME_RATE, log_mel
from clairvoix.reading.reading import Reading
from clairvoix.reading.validation import Svm

FIT = "fit"
FAULTS = ("noise", "cut_short", "wrong_prompt")
Measures = dict[str, float]
_CUT_AFTER = (0.15, 0.5)  # The share of its words that a recording cut short keeps.
_MAX_SHARED_WORDS = 0.3
_MAX_TALK, _MIN_WORDS = 0.6, 8
_PENALTY = 3.0
# Rejecting a poor speaker costs more than accepting a wrong text, which then scores low.
_FIT_WEIGHT = 9.0


def make_faults(
    sources: Sequence[tuple[Transcribed, Reading]], rng: np.random.Generator
) -> Iterator[tuple[str, Transcribed]]:
    """Each made example, with its fault's name or `FIT`."""
    vocabularies = [{entry.word for entry in source.prompt} for source, _ in sources]
    for number, (source, reading) in enumerate(sources):
        # Half of the wrong prompts are as long as the right one, so that length gives nothing away.
        gaps = [abs(len(other.prompt) - len(source.prompt)) for other, _ in sources]
        order = np.argsort(np.multiply(gaps, number % 2) + rng.random(len(sources)))
        for other in order:
            words = vocabularies[other]
            if len(words & vocabularies[number]) <= _MAX_SHARED_WORDS * len(words):
                yield "wrong_prompt", Transcribed(source.log_mel, sources[other][0].prompt)
                break
        last = int(rng.uniform(*_CUT_AFTER) * len(reading.kept))
        if last:
            frames = round(reading.kept[last - 1].end * FRAME_RATE)
            yield "cut_short", Transcribed(source.log_mel[: frames + 5], source.prompt)
        # Talk before or after a reading is no fault, and few corpora have any to learn that from.
        talk = int(rng.uniform(0, _MAX_TALK) * len(source.prompt))
        if talk and len(source.prompt) - talk >= _MIN_WORDS:
            prompt = source.prompt[talk:] if number % 2 else source.prompt[:-talk]
            yield FIT, Transcribed(source.log_mel, prompt)
        if number % 2 == 0:
            yield "noise", Transcribed(log_mel(make_noise(rng.uniform(2, 8), rng)), source.prompt)


def make_noise(seconds: float, rng: np.random.Generator) -> np.ndarray:
    """Noise of a random colour, or tones, whose level wanders or comes in bursts."""
    count = round(seconds * SAMPLE_RATE)
    spectrum = np.fft.rfft(rng.standard_normal(count))
    coloured = np.fft.irfft(spectrum / (50 + np.arange(len(spectrum))) ** rng.uniform(0, 1), count)
    if rng.random() < 0.4:
        coloured = _tones(count, rng) + 0.02 * coloured / coloured.std()
    knots = rng.normal(0, rng.uniform(0, 2), 2 + round(seconds * rng.uniform(1, 8)))
    noise = coloured * np.exp(
        np.interp(np.linspace(0, len(knots) - 1, count), range(len(knots)), knots)
    )
    return np.asarray(0.5 * noise / np.abs(noise).max(), dtype=np.float32)


def _tones(count: int, rng: np.random.Generator) -> np.ndarray:
    """Beeps, rings and tunes: harmonics of a pitch that changes in steps."""
    step = round(SAMPLE_RATE * rng.uniform(0.1, 1))
    pitches = np.repeat(np.exp(rng.uniform(np.log(80), np.log(1200), 1 + count // step)), step)
    phase = 2 * np.pi * np.cumsum(pitches[:count]) / SAMPLE_RATE
    strengths = rng.uniform(0.1, 1, rng.integers(1, 7))
    fading = np.exp(-rng.uniform(0, 5) * (np.arange(count) % step) / step)
    return fading * sum(strength * np.sin(k * phase) for k, strength in enumerate(strengths, 1))


def fit_svms(fit: Sequence[Measures], faulty: Mapping[str, Sequence[Measures]]) -> list[Svm]:
    """One SVM per fault, against the fit recordings and the faults that follow it."""
    faults = [fault for fault in faulty if faulty[fault]]
    return [
        _fit_svm(
            fault, faulty[fault], [*fit, *(m for later in faults[n + 1 :] for m in faulty[later])]
        )
        for n, fault in enumerate(faults)
    ]


def _fit_svm(fault: str, faulty: Sequence[Measures], others: Sequence[Measures]) -> Svm:
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    names = list(faulty[0])
    values = np.array([[measures[name] for name in names] for measures in (*faulty, *others)])
    scaler = StandardScaler().fit(values)
    balance = {False: _FIT_WEIGHT * len(faulty) / len(others), True: 1.0}
    svm = SVC(kernel="linear", C=_PENALTY, class_weight=balance)
    svm.fit(scaler.transform(values), np.arange(len(values)) < len(faulty))
    # With the scaling folded in, the printed weights apply to the measures as they are written.
    weights = svm.coef_[0] / scaler.scale_
    bias = float(svm.intercept_[0] - weights @ scaler.mean_)
    return Svm(fault, round(bias, 4), dict(zip(names, weights.round(4).tolist(), strict=True)))
