"""The reference set: whole phones of unseen healthy speakers, balanced over the classes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch

from clairvoix.classifier.measures import class_labels, phone_labels
from clairvoix.classifier.network import LAYERS, Classifier
from clairvoix.lang.language import Language
from clairvoix.reading.reading import Reading


@dataclass(frozen=True)
class FrameResponses:
    classes: np.ndarray
    logits: np.ndarray
    activations: np.ndarray  # FC1, FC2 and FC3 side by side.


def choose_reference(
    readings: Mapping[str, Reading], language: Language, frames: int, seed: int
) -> dict[str, np.ndarray]:
    """The chosen frames of each utterance. Phones are drawn at random, so from every speaker."""
    phones = [
        (name, phone)
        for name, reading in readings.items()
        for word in reading.kept
        if word.miscue is None
        for phone in word.phones
    ]
    room = np.full(len(language.classes), frames / len(language.classes))
    chosen: dict[str, list[int]] = {}
    for index in np.random.default_rng(seed).permutation(len(phones)):
        name, phone = phones[index]
        number = language.class_ids[language.phone_ids[phone.phone]]
        if room[number] > 0:
            span = range(phone.frames.start, phone.frames.stop)
            room[number] -= len(span)
            chosen.setdefault(name, []).extend(span)
    return {name: np.sort(chosen[name]) for name in readings if name in chosen}


def respond_to_frames(
    classifier: Classifier,
    language: Language,
    features: np.ndarray,
    reading: Reading,
    frames: np.ndarray,
) -> FrameResponses:
    _, logits, activations = zip(*classifier.respond(features, frames, LAYERS), strict=True)
    classes = class_labels(phone_labels(reading, language), language)[frames]
    return FrameResponses(classes, torch.cat(logits).numpy(), torch.cat(activations).half().numpy())
