"""Stage 7: trains the phoneme classifier, and evaluates it on the reference set."""

import functools
import math
import os

import numpy as np
import torch
from torch import distributed

from clairvoix import parts
from clairvoix.checkpoint import Checkpoint, seeded
from clairvoix.classifier.encoder import Encoder, EncoderHead
from clairvoix.classifier.measures import balanced_accuracy, count_confusions, phone_labels
from clairvoix.classifier.network import Classifier
from clairvoix.classifier.reference import FrameResponses, choose_reference, respond_to_frames
from clairvoix.classifier.training import train_classifier
from clairvoix.data.audio import read_audio
from clairvoix.data.files import read_arrays, write_arrays, write_json
from clairvoix.errors import UserError
from clairvoix.features.stream import UNLABELLED, LabelledFrames
from clairvoix.lang.language import SILENCE
from clairvoix.networks import load_weights, save_weights
from clairvoix.recipe import layout
from clairvoix.recipe.inheritance import inherit, initial_part, is_kept
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work

_EPOCH_BYTES = 400e6  # Of features: 14 hours of log-mel frames.
_LABELLED_SHARDS = 1000
_SHARDS_AN_HOUR = 6


def fetch_encoder(work: Work) -> None:
    assert work.config.classifier.encoder is not None
    Encoder(work.config.classifier.encoder)


def encode(work: Work) -> None:
    """The encoder is frozen, so it runs once over each recording."""
    wanted = work.shards("reference", "rated") + _training_shards(work)
    for shard in (name for name in work.unfinished(["encoded"]) if name in wanted):
        assert work.model.encoder is not None
        states = {
            result.utterance.id: work.model.encoder.encode(read_audio(result.utterance).samples)
            for result in work.judged(shard)
            if result.status != "error"
        }
        write_arrays(work.file("encoded", shard), states)


def _training_shards(work: Work) -> list[str]:
    """An encoder's states take ten times the disk of log-mel frames, so it uses fewer."""
    shards, encoder = work.shards("train"), work.config.classifier.encoder
    if is_kept(work.config, parts.CLASSIFIER):
        return []
    return shards[: math.ceil(encoder.training_hours * _SHARDS_AN_HOUR)] if encoder else shards


class _HealthySpeech:
    """Each epoch reads its own draw of the shards, so memory does not grow with the corpus."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._labels = functools.lru_cache(_LABELLED_SHARDS)(self._read_labels)

    def draw(self, epoch: int) -> list[tuple[str, LabelledFrames]]:
        """Each recording with its speaker."""
        work, drawn, size = self._work, [], 0
        for shard in np.random.default_rng([work.config.seed, epoch]).permutation(
            _training_shards(work)
        ):
            if size < _EPOCH_BYTES:
                features = read_arrays(work.classifier_inputs(shard))
                size += sum(array.nbytes for array in features.values())
                drawn += [
                    (speaker, LabelledFrames(features[name], labels))
                    for name, speaker, labels in self._labels(shard)
                ]
        return drawn

    def _read_labels(self, shard: str) -> list[tuple[str, str, np.ndarray]]:
        language, found = self._work.model.language, []
        for result in self._work.judged(shard):
            if result.status == "accepted":
                labels, silent = phone_labels(result.reading, language), ~result.reading.speech_mask
                labels[(labels == UNLABELLED) & silent] = language.phone_ids[SILENCE]
                found.append((result.utterance.id, result.utterance.speaker, labels))
        return found


def train(work: Work) -> None:
    config, path = work.config, work.model_folder / parts.CLASSIFIER
    if path.exists() or inherit(config, work.model_folder, parts.CLASSIFIER):
        return
    speech = _HealthySpeech(work)
    first = speech.draw(0)
    if not first:
        raise UserError("no healthy training recording was accepted")
    names = seeded(config.seed).permutation(sorted({speaker for speaker, _ in first})).tolist()
    held = names[: min(len(names) - 1, round(config.classifier.validation_share * len(names)))]
    network = _untrained(work, [example for _, example in first])
    validation = [example for speaker, example in first if speaker in held]
    del first
    if "LOCAL_RANK" in os.environ:  # Started by torchrun.
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    train_classifier(
        network,
        lambda epoch: [example for speaker, example in speech.draw(epoch) if speaker not in held],
        validation,
        config.classifier,
        config.seed,
        Checkpoint(work.root / layout.CLASSIFIER_CHECKPOINT),
    )
    if os.environ.get("RANK", "0") == "0":
        save_weights(network, path)
    if distributed.is_initialized():
        distributed.destroy_process_group()


def _untrained(work: Work, examples: list[LabelledFrames]) -> Classifier:
    network = work.model.new_classifier(examples[0].features.shape[1])
    if initial := initial_part(work.config, parts.CLASSIFIER):
        return load_weights(network, initial).requires_grad_(True)
    network.initialise()
    if isinstance(network, EncoderHead):
        states = torch.from_numpy(np.concatenate([e.features[::10] for e in examples])).float()
        network.mean.copy_(states.mean(dim=0))
        network.deviation.copy_(states.std(dim=0).clamp_min(1e-3))
    return network


def reference_responses(work: Work) -> tuple[FrameResponses, int]:
    """The response to each frame of the reference set, and how many speakers it holds."""
    model, shards = work.model, work.shards("reference")
    results = {
        result.utterance.id: result
        for shard in shards
        for result in work.judged(shard)
        if result.status == "accepted"
    }
    readings = {name: result.reading for name, result in results.items()}
    frames = work.config.classifier.reference_frames
    chosen = choose_reference(readings, model.language, frames, work.config.seed)
    if not chosen:
        raise UserError("no recording of the reference set was accepted")
    each = [
        vars(respond_to_frames(model.classifier, model.language, own, readings[name], chosen[name]))
        for shard in shards
        for name, own in sorted(read_arrays(work.classifier_inputs(shard)).items())
        if name in chosen
    ]
    whole = FrameResponses(**{key: np.concatenate([part[key] for part in each]) for key in each[0]})
    return whole, len({results[name].utterance.speaker for name in chosen})


def evaluate(work: Work) -> None:
    language = work.model.language
    responses, speakers = reference_responses(work)
    confusions = count_confusions(responses.classes, responses.logits, language)
    accuracy = balanced_accuracy(confusions)
    figures = {
        "balanced_accuracy": accuracy,
        "frames": len(responses.classes),
        "speakers": speakers,
    }
    write_json(work.root / layout.EVALUATION, figures)
    columns = ["aligned", *language.classes, SILENCE]
    rows = zip(language.classes, confusions.tolist(), strict=True)
    table = [dict(zip(columns, [phone, *counts], strict=True)) for phone, counts in rows]
    work.write_table(layout.CONFUSIONS, table)
    tell(f"Balanced frame accuracy on the reference set: {accuracy:.1%}{work.synthetic_mark}")
