"""Is a recording fit to assess? Written rules and linear SVMs decide, and give their reasons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from clairvoix.alignment.aligner import Alignment
from clairvoix.config import ValidationConfig
from clairvoix.features.mel import FRAME_RATE
from clairvoix.reading.reading import Reading
from clairvoix.reading.result import Result

NO_SPEECH = "No speech was heard. Check that the microphone is on and close, and record again."
ADVICE = {
    "noise": NO_SPEECH,
    "wrong_prompt": "What was said does not match the text. Check the text, and read it again.",
    "cut_short": "Much of the text was not read. Read all of it before you stop the recording.",
    "unfit": "This is like the recordings that were judged unfit. Read the whole text again.",
}


@dataclass(frozen=True)
class Svm:
    """Finds its fault where the bias plus the weighted measures is positive."""

    fault: str
    bias: float
    weights: dict[str, float]

    def margin(self, measures: dict[str, float]) -> float:
        return self.bias + sum(weight * measures[name] for name, weight in self.weights.items())


def measure_match(reading: Reading, alignment: Alignment) -> dict[str, float]:
    """How well a reading matches its prompt, in terms that do not depend on their length."""
    entries = reading.by_position
    prompt_phones = sum(len(entry.phones) for entry in entries)
    found = [p for word in reading.kept if word.miscue != "substitution" for p in word.phones]
    counts = Counter(word.miscue for word in reading.words)
    spoken = sum(word.end - word.start for word in reading.words)
    inserted = sum(word.end - word.start for word in reading.words if word.miscue == "insertion")
    measures = {
        "phones_found": len(found) / prompt_phones,
        "phones_skipped": sum(len(word.phones) for word in reading.skipped) / prompt_phones,
        "repetitions": min(1.0, (counts["repetition"] + counts["truncation"]) / len(entries)),
        "time_inserted": inserted / spoken if spoken else 0.0,
        "confidence": fmean(phone.confidence for phone in found) if found else 0.0,
    }
    return {name: round(value, 4) for name, value in (measures | alignment.measures).items()}


def judge(result: Result, svms: list[Svm], rules: ValidationConfig) -> list[str]:
    """The reasons to reject a recording; none if it is fit."""
    assert result.quality is not None
    speech_seconds = result.reading.speech_mask.sum() / FRAME_RATE
    if speech_seconds < rules.min_speech_seconds:
        return [NO_SPEECH]
    if result.quality.snr_db < rules.min_snr_db:
        return [
            "No speech stands out from the noise. Check the microphone, or find a quieter room."
        ]
    reasons = [*_sound_faults(result, rules), *_broken_rules(result.reading, rules)]
    # Each SVM has learnt to tell its fault from those after it, so the first to fire names it.
    faults = [svm.fault for svm in svms if result.measures and svm.margin(result.measures) > 0]
    if result.measures and not result.reading.kept:
        faults.append("wrong_prompt")
    return reasons + [ADVICE[fault] for fault in faults[:1]]


def _sound_faults(result: Result, rules: ValidationConfig) -> Iterator[str]:
    assert result.quality is not None
    if result.quality.clipped_share > rules.max_clipped_share:
        yield "The sound is clipped. Lower the recording level or move back, and record again."
    if result.quality.treble_db < rules.min_treble_db:
        yield "The high frequencies are missing, as on a telephone. Record at 16 kHz or more."


def _broken_rules(reading: Reading, rules: ValidationConfig) -> Iterator[str]:
    prompted = {entry.word for entry in reading.by_position}
    read = {word.word for word in reading.kept if word.miscue != "substitution"}
    for word in rules.required_words:
        if word.lower().replace("’", "'") in prompted - read:
            yield f"The word '{word}' was not heard. Read the text again, with every word."
    miscues = len(reading.skipped) + sum(word.miscue is not None for word in reading.words)
    if rules.max_miscues is not None and miscues > rules.max_miscues:
        yield (
            f"Words repeated, skipped or changed: {miscues}; the limit is {rules.max_miscues}. "
            "Read the text again, as it is written."
        )
