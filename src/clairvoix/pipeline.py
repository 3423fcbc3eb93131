"""The steps from a recording to its scores. Recipes and commands both call these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from clairvoix.classifier.evidence import Listener, SittingEvidence, balanced_accuracy
from clairvoix.data.audio import Audio
from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Sitting, Utterance
from clairvoix.features.mel import log_mel
from clairvoix.interpret.anps import Anps, score_anps
from clairvoix.lang.prompt import Prompt
from clairvoix.model import Model
from clairvoix.reading.quality import Quality, measure_quality
from clairvoix.reading.reading import make_reading
from clairvoix.reading.result import Result
from clairvoix.reading.statistics import measure_reading
from clairvoix.reading.validation import measure_match
from clairvoix.scoring.gop import phone_facts
from clairvoix.scoring.predictor import Example


@dataclass(frozen=True)
class Prepared:
    utterance: Utterance
    prompt: Prompt | None
    log_mel: np.ndarray
    quality: Quality


@dataclass(frozen=True)
class SpeakerResult:
    """One sitting's scores, from its accepted recordings."""

    sitting: Sitting
    recordings: int
    accepted: int
    scores: dict[str, float]
    balanced_accuracy: float | None
    anps: Anps


def compute_features(audio: Audio) -> tuple[np.ndarray, Quality]:
    features = log_mel(audio.samples)
    return features, measure_quality(features, audio.clipped_share)


def align_batch(batch: Sequence[Prepared], model: Model) -> list[Result]:
    """The results stand accepted until the validator has judged them."""
    alignments = model.aligner.align(
        [item.log_mel for item in batch], [item.prompt for item in batch]
    )
    results = []
    for item, alignment in zip(batch, alignments, strict=True):
        reading = make_reading(
            alignment, item.prompt or (), item.log_mel, model.config.reading.keep
        )
        result = Result(item.utterance, "accepted", reading=reading, quality=item.quality)
        if item.prompt:
            result.measures = measure_match(reading, alignment)
            result.statistics = measure_reading(reading, model.language)
        results.append(result)
    return results


def listen(
    results: Sequence[Result], log_mels: Sequence[np.ndarray], model: Model
) -> tuple[Listener, list[Example]]:
    """Runs the CNN over one sitting. An example is what the predictor reads of a recording."""
    listener = Listener(model.cnn, model.language, log_mels, [result.reading for result in results])
    examples = [
        Example(
            result.utterance.sitting,
            evidence.blocks,
            phone_facts(result.reading, evidence, model.language)
            if result.reading.by_position
            else None,
            Rating(),
        )
        for result, evidence in zip(results, listener.utterances, strict=True)
    ]
    return listener, examples


def accepted_among(results: Sequence[Result]) -> list[int]:
    return [index for index, result in enumerate(results) if result.status == "accepted"]


def score_speaker(
    results: Sequence[Result], evidence: SittingEvidence, model: Model
) -> SpeakerResult:
    accepted = [results[index] for index in accepted_among(results)]
    return SpeakerResult(
        sitting=results[0].utterance.sitting,
        recordings=len(results),
        accepted=len(accepted),
        scores=mean_scores(result.scores for result in accepted),
        balanced_accuracy=balanced_accuracy(evidence.confusions),
        anps=score_anps(evidence.phones, model.reference, model.config.anps),
    )


def mean_scores(scores: Iterable[dict[str, float]]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for own in scores:
        for name, value in own.items():
            values.setdefault(name, []).append(value)
    return {name: fmean(each) for name, each in values.items()}
