"""The lines of `utterances.jsonl` and the rows of `speakers.csv`."""

from collections.abc import Sequence
from typing import Any

from clairvoix.model import Model
from clairvoix.pipeline import SpeakerResult
from clairvoix.reading.reading import SkippedWord, Word
from clairvoix.reading.result import Result


def utterance_line(result: Result, scored: bool, notice: str | None) -> dict[str, Any]:
    utterance, reading = result.utterance, result.reading
    hidden = {"fit"} if scored else {"fit", "score"}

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
    return (
        line
        | ({"scores": result.scores} if scored else {})
        | ({"notice": notice} if notice else {})
    )


def anps_column(feature: str) -> str:
    """`vowel [+nasal]` is in the column `anps_vowel_+nasal`."""
    return "anps_" + feature.replace(" [", "_").removesuffix("]")


def speaker_rows(speakers: Sequence[SpeakerResult], model: Model) -> list[dict[str, object]]:
    """All rows have the same columns; what could not be measured is None."""
    scores = model.predictor.score_names if model.predictor else []
    return [
        {
            **speaker.sitting._asdict(),
            "recordings": speaker.recordings,
            "accepted": speaker.accepted,
            **{name: speaker.scores.get(name) for name in scores},
            "balanced_accuracy": speaker.balanced_accuracy,
            "anps": speaker.anps.overall,
            "anps_vowels": speaker.anps.vowels,
            "anps_consonants": speaker.anps.consonants,
            **{anps_column(name): local.value for name, local in speaker.anps.local.items()},
            **({"notice": model.notice} if model.notice else {}),
        }
        for speaker in speakers
    ]
