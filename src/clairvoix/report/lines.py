"""What the files that programs read hold: lines of JSON, and rows of CSV."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from clairvoix.card import software_versions
from clairvoix.config import ReportConfig
from clairvoix.interpret.healthy import HealthyRanges
from clairvoix.model import Model
from clairvoix.reading.reading import SkippedWord, Word
from clairvoix.reading.result import Result
from clairvoix.speakers import SpeakerResult, follow_up

_CHANGE_COLUMNS = (
    "speaker task session_before session_after kind measure before after difference marked"
).split()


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
    return line | _noted(notice)


def speaker_line(speaker: SpeakerResult, model: Model) -> dict[str, Any]:
    fields = {name: value for name, value in vars(speaker).items() if name != "sitting"}
    below = {"below_healthy_range": model.healthy.below(speaker.anps)}
    return speaker.sitting._asdict() | fields | below | _noted(model.notice)


def run_record(model: Model, report: ReportConfig) -> dict[str, Any]:
    """What is needed to read a run's numbers, and to get them again."""
    card, predictor = model.card, model.predictor
    return {
        "versions": software_versions(),
        "population": card.config.ratings.population if predictor else None,
        "scales": {n: predictor.scales[n] for n in predictor.score_names} if predictor else {},
        "healthy": model.healthy,
        "model": {"trained_on": card.trained_on, "versions": card.versions},
        "config": replace(card.config, report=report),
    } | _noted(model.notice)


def change_table(
    speakers: Sequence[SpeakerResult], notice: str | None
) -> tuple[list[dict[str, object]], list[str]]:
    """The rows and the columns. With no second session there are no rows."""
    rows = []
    for change in follow_up(speakers):
        (speaker, session, task), (before, after) = change.before, change.values
        cells = (speaker, task, session, change.after.session, change.kind, change.measure)
        values = (*cells, before, after, after - before, "yes" if change.marked else "no")
        rows.append(dict(zip(_CHANGE_COLUMNS, values, strict=True)) | _noted(notice))
    return rows, [*_CHANGE_COLUMNS, *_noted(notice)]


def _noted(notice: str | None) -> dict[str, Any]:
    return {"notice": notice} if notice else {}


def anps_column(feature: str) -> str:
    """`vowel [+nasal]` is in the column `anps_vowel_+nasal`."""
    return "anps_" + feature.replace(" [", "_").removesuffix("]")


def speaker_rows(speakers: Sequence[SpeakerResult], model: Model) -> list[dict[str, object]]:
    """All rows have the same columns; what could not be measured is None."""
    scores = model.predictor.score_names if model.predictor else []
    notice = _noted(model.notice)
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
