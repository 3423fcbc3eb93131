"""Reads, aligns and judges recordings, a batch at a time."""

import math
from collections.abc import Iterator, Sequence

from clairvoix import pipeline
from clairvoix.data.audio import Audio, read_audio
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError
from clairvoix.lang.prompt import make_prompt
from clairvoix.model import Model
from clairvoix.pipeline import Prepared, Signals
from clairvoix.reading.prosody import measure_prosody, track_contours
from clairvoix.reading.result import Result, failed
from clairvoix.reading.validation import judge

_GROUP_RECORDINGS, _BATCH_FRAMES = 32, 30_000

Loaded = tuple[Prepared, Signals]


def share_out(utterances: list[Utterance], nj: int) -> list[list[Utterance]]:
    """Groups that shrink toward the end, so that all the jobs finish at about the same time."""
    groups, first, shares = [], 0, max(1, 2 * nj - 1)
    while first < len(utterances):
        size = min(_GROUP_RECORDINGS, math.ceil((len(utterances) - first) / shares))
        groups.append(utterances[first : first + size])
        first += size
    return groups


def align_recordings(
    utterances: Sequence[Utterance], model: Model, prosody: bool, scored: bool = False
) -> Iterator[tuple[Result, Signals | None]]:
    """Each result with its signals. One that failed has none, and may come out of turn."""
    batch: list[Loaded] = []
    for utterance in utterances:
        try:
            if utterance.problem:
                raise UserError(utterance.problem)
            batch.append(load(utterance, None, model, prosody, scored))
        except UserError as error:
            yield failed(utterance, error), None
        if sum(len(item.log_mel) for item, _ in batch) >= _BATCH_FRAMES:
            yield from align_loaded(batch, model)
            batch = []
    yield from align_loaded(batch, model)


def align_loaded(batch: Sequence[Loaded], model: Model) -> Iterator[tuple[Result, Signals]]:
    results = pipeline.align_batch([item for item, _ in batch], model)
    for result, (_, signals) in zip(results, batch, strict=True):
        result.settle(judge(result, model.svms, model.config.validation))
        if signals.contours is not None:
            result.prosody = measure_prosody(signals.contours, result.reading)
        yield result, signals


def load(
    utterance: Utterance, audio: Audio | None, model: Model, prosody: bool, scored: bool
) -> Loaded:
    """Without `audio`, it is read from the utterance's file."""
    prompt = None if utterance.text is None else make_prompt(utterance.text, model.lexicon)
    audio = audio or read_audio(utterance)
    prepared = Prepared(utterance, prompt, *pipeline.compute_features(audio))
    contours = track_contours(audio.samples) if prosody else None
    states = model.encoder.encode(audio.samples) if scored and model.encoder else None
    return prepared, Signals(prepared.log_mel, contours, states)
