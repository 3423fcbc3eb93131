"""Aligns audio that a stage holds in memory. The recipe structure_lab links to this file."""

import numpy as np

from clairvoix import pipeline
from clairvoix.config import StructureConfig
from clairvoix.data.audio import Audio
from clairvoix.data.utterance import Utterance
from clairvoix.lang.prompt import make_prompt
from clairvoix.model import Model
from clairvoix.reading.result import Result
from clairvoix.structure.schemes import Scheme
from clairvoix.structure.structures import Structure


def align(samples: np.ndarray, utterance: Utterance, model: Model) -> tuple[Result, np.ndarray]:
    """Without validation: a change that the validator would reject must still be counted."""
    prompt = make_prompt(utterance.text or "", model.lexicon)
    prepared = pipeline.Prepared(utterance, prompt, *pipeline.compute_features(Audio(samples)))
    return pipeline.align_batch([prepared], model)[0], prepared.log_mel


def passage_structure(
    result: Result, log_mel: np.ndarray, model: Model, config: StructureConfig
) -> Structure:
    """The one that `clairvoix compare` makes."""
    prompt = make_prompt(result.utterance.text or "", model.lexicon)
    scheme = Scheme("passage", model.language, config, (prompt,))
    return scheme.structure(scheme.gaussians(scheme.statistics(log_mel, result.reading)))
