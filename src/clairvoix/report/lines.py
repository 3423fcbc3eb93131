"""The lines of `utterances.jsonl` and the rows of `speakers.csv`."""

from collections.abc import Sequence
from typing import Any

from clairvoix.interpret.healthy import HealthyRanges
from clairvoix.model import Model
from clairvoix.reading.reading import SkippedWord, Word
from clairvoix.reading.result import Result
from clairvoix.speakers import SpeakerResult


def utterance_line(result: Result, scored: bool, notice: str | None) -> dict[str, Any]:
    utterance, reading = result.utterance, result.reading
    hidden = {"fit"} if scored else {"fit", "score", "aspects", "heard", "changed"}

    def shown(word: Word | SkippedWord) -> dict[str, Any]:
        phones = [
            {k: v for k, v in vars(phone).items() if k not in hidden} for phone in word.phones
        ]
        return {k: v for k, v in vars(word).items() if k not in hidden} | {"phones": phones}

    line = {
        "id": utterance.id,
        "file": utterance.file,
        "offset": utterance.start,
        **utterance.sitting._asdict(),
        "status": result.status,
        "reasons": result.reasons,
        "words": [shown(word) for word in reading.words],
        "skipped": [shown(word) for word in reading.skipped],
        "events": reading.events,
        "statistics": result.statistics,
        "prosody": result.prosody,
        "quality": result.quality,
        "measures": result.measures,
    }
    if scored:
        line |= {
            key: getattr(result, key) for key in ("scores", "intervals", "timeline", "deviation")
        }
    return line | ({"notice": notice} if notice else {})


def anps_column(feature: str) -> str:
    """`vowel [+nasal]` is in the column `anps_vowel_+nasal`."""
    return "anps_" + feature.replace(" [", "_").removesuffix("]")


def speaker_rows(speakers: Sequence[SpeakerResult], model: Model) -> list[dict[str, object]]:
    """All rows have the same columns; what could not be measured is None."""
    scores = model.predictor.score_names if model.predictor else []
    notice = {"notice": model.notice} if model.notice else {}
    return [_speaker_row(speaker, scores, model.healthy) | notice for speaker in speakers]


def _speaker_row(
    speaker: SpeakerResult, scores: Sequence[str], healthy: HealthyRanges
) -> dict[str, object]:
    anps, proficiency = speaker.anps, speaker.proficiency
    intervals = {name: speaker.intervals.get(name) for name in scores} | {"anps": anps.interval}
    return {
        **speaker.sitting._asdict(),
        "recordings": speaker.recordings,
        "accepted": speaker.accepted,
        "speech_seconds": speaker.seconds,
        **{name: speaker.scores.get(name) for name in scores},
        "balanced_accuracy": speaker.balanced_accuracy,
        "deviation": speaker.deviation,
        "structure_distance": proficiency.distance if proficiency else None,
        "anps": anps.overall,
        "anps_vowels": anps.vowels,
        "anps_consonants": anps.consonants,
        **{anps_column(name): local.value for name, local in anps.local.items()},
        "below_healthy_range": "; ".join(healthy.below(anps)),
        **{
            f"{name}_{end}": value
            for name, interval in intervals.items()
            for end, value in zip(("low", "high"), interval or (None, None), strict=True)
        },
    }
