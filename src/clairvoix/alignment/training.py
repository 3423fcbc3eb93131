"""Trains the aligner from audio and prompts alone: Gaussian mixtures first, then a network."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.ndimage import binary_opening

from clairvoix.alignment.engine import load_engine, search_widening
from clairvoix.alignment.gmm import Mixtures, cepstra
from clairvoix.alignment.grammar import make_grammar
from clairvoix.alignment.graph import make_graph
from clairvoix.alignment.network import CONTEXT, AlignerNetwork
from clairvoix.alignment.topology import STATES_PER_PHONE, Columns
from clairvoix.checkpoint import Checkpoint, seeded
from clairvoix.config import AlignerConfig, Config, GrammarConfig
from clairvoix.errors import UserError
from clairvoix.features.mel import FRAME_RATE
from clairvoix.features.normalise import active_frames, frame_power, speech_level
from clairvoix.features.stream import (
    UNLABELLED,
    LabelledFrames,
    cut_stretches,
    stretch_starts,
    training_pools,
)
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt
from clairvoix.networks import best_device, load_weights, mixed_precision, take_step, warm_cosine
from clairvoix.optimiser import Shampoo

log = logging.getLogger(__name__)

_GMM_SCALE, _NETWORK_SCALE, _BEAM = 0.1, 0.2, 15.0
_QUIET_DB, _PAUSE_FRAMES, _PAUSE_BONUS = 32, 13, 3.0
_SEARCH_BATCH = 64
_WEIGHT_DECAY = 0.05
_STRETCH_FRAMES, _BATCH_STRETCHES = 80, 24


@dataclass(frozen=True)
class Transcribed:
    log_mel: np.ndarray
    prompt: Prompt


class _Path(NamedTuple):
    states: np.ndarray
    misfit: float  # Per frame of speech, how far its scores lie below the best ones.


class _ForcedAligner:
    """Labels frames with HMM states, keeping each utterance's graph between passes."""

    def __init__(self, corpus: Sequence[Transcribed], language: Language, config: Config) -> None:
        self.engine = load_engine(config.search.engine)
        self.pauses = [_plain_pauses(u.log_mel) for u in corpus]
        strict = GrammarConfig(strict=True)
        self.graphs = [
            self.engine.compile(make_graph(make_grammar(len(u.prompt), strict), u.prompt, language))
            for u in corpus
        ]

    def align(
        self, count: int, scores: Callable[[int], np.ndarray], beam: float
    ) -> dict[int, _Path]:
        """The paths of the first `count` utterances, without those too short for their text."""
        found: dict[int, _Path] = {}
        for first in range(0, count, _SEARCH_BATCH):
            batch = range(first, min(first + _SEARCH_BATCH, count))
            graphs = [self.graphs[index] for index in batch]
            matrices = [scores(index) for index in batch]
            for index, matrix in zip(batch, matrices, strict=True):
                matrix[self.pauses[index], STATES_PER_PHONE:] -= _PAUSE_BONUS
            paths = search_widening(self.engine, graphs, matrices, beam)
            for index, matrix, path in zip(batch, matrices, paths, strict=True):
                if path:
                    lost = matrix.max(axis=1) - matrix[np.arange(len(matrix)), path.columns]
                    speech = max(1, np.count_nonzero(path.columns >= STATES_PER_PHONE))
                    found[index] = _Path(path.columns.astype(np.int16), lost.sum() / speech)
        if not found:
            raise UserError("no healthy recording is long enough for its text")
        return found


def _plain_pauses(log_mel: np.ndarray) -> np.ndarray:
    """Frames in stretches too long and quiet to be speech.

    Left alone, the phones at a word's edges learn to swallow the fading echo and the silence.
    """
    power = frame_power(log_mel)
    level = speech_level(power)
    # In a noisy recording nothing is that quiet, and pauses lie just above the noise floor.
    floor = np.percentile(power, 5)
    limit = max(
        level * 10 ** (-_QUIET_DB / 10), min(4 * floor, level / 100), min(1.6 * floor, level / 4)
    )
    return np.asarray(binary_opening(power < limit, np.ones(_PAUSE_FRAMES)))


def train_aligner(
    healthy: Sequence[Transcribed],
    rated: Sequence[Transcribed],
    language: Language,
    config: Config,
    checkpoint: Checkpoint,
    initial: Path | None = None,
) -> AlignerNetwork:
    """The rated recordings that fit their prompts best join for the later half of the rounds.

    From the weights in `initial` there is no flat start, and only the last round.
    """
    rng = seeded(config.seed)
    corpus = [*(healthy[index] for index in rng.permutation(len(healthy))), *rated]
    forced = _ForcedAligner(corpus, language, config)
    states = Columns(len(language.phones)).states
    network = AlignerNetwork(states, config.aligner.width).to(best_device())
    first, saved = checkpoint.load()
    rounds = config.aligner.epochs
    if first:
        network.load_state_dict(saved["network"])
    elif initial:
        load_weights(network, initial).requires_grad_(True)
        first = len(rounds) - 1
    else:
        mixtures = _flat_start(corpus[: len(healthy)], forced, language, config.aligner)

    def by_mixtures(index: int) -> np.ndarray:
        return _GMM_SCALE * mixtures.likelihoods(cepstra(corpus[index].log_mel))

    def by_network(index: int) -> np.ndarray:
        posteriors = network.log_posteriors(corpus[index].log_mel)
        return _NETWORK_SCALE * network.likelihoods(posteriors)

    for done in range(first, len(rounds)):
        count = len(corpus) if 2 * done >= len(rounds) else len(healthy)
        paths = forced.align(count, by_network if done or initial else by_mixtures, _BEAM)
        # The worst fits are misread as well as mispronounced, and would teach the wrong sounds.
        ranked = sorted((i for i in paths if i >= len(healthy)), key=lambda i: paths[i].misfit)
        for index in ranked[round(config.aligner.rated_share * len(ranked)) :]:
            del paths[index]
        log.info("round %d: learning from %d of %d utterances", done + 1, len(paths), count)
        examples = [LabelledFrames(corpus[i].log_mel, path.states) for i, path in paths.items()]
        _fit(network, examples, rounds[done], config.aligner, seeded(config.seed, done + 1))
        checkpoint.save(done + 1, network=network.state_dict())
    return network


def _flat_start(
    corpus: Sequence[Transcribed], forced: _ForcedAligner, language: Language, config: AlignerConfig
) -> Mixtures:
    minutes = np.cumsum([len(u.log_mel) for u in corpus]) / FRAME_RATE / 60
    subset = corpus[: 1 + int(np.searchsorted(minutes, config.flat_start_minutes))]
    frames = [cepstra(u.log_mel) for u in subset]
    mixtures = Mixtures.flat(torch.cat(frames), Columns(len(language.phones)).states)
    states = {index: _even_states(u, language) for index, u in enumerate(subset)}
    passes = config.flat_start_passes
    for done in range(passes):
        if done:
            paths = forced.align(
                len(subset), lambda i: _GMM_SCALE * mixtures.likelihoods(frames[i]), _BEAM
            )
            states = {index: path.states for index, path in paths.items()}
        if done in (passes * 2 // 5, passes * 3 // 5, passes * 4 // 5):
            mixtures.split()
        labels = torch.from_numpy(np.concatenate([*states.values()])).long()
        for _ in range(2):
            mixtures.update(torch.cat([frames[index] for index in states]), labels)
        log.info("flat start, pass %d: %d utterances aligned", done + 1, len(states))
    return mixtures


def _even_states(utterance: Transcribed, language: Language) -> np.ndarray:
    """A first guess: long quiet stretches are silence, and the phones share the rest evenly."""
    columns = Columns(len(language.phones))
    spelt = [
        column
        for word in utterance.prompt
        for phone in word.pronunciations[0]
        for column in columns.of_phone(language.phone_ids[phone])
    ]
    active = active_frames(frame_power(utterance.log_mel))
    speech = (np.convolve(active, np.ones(9), mode="same") > 0) & ~_plain_pauses(utterance.log_mel)
    states = np.arange(len(speech)) % STATES_PER_PHONE
    states[speech] = np.array(spelt)[np.arange(speech.sum()) * len(spelt) // speech.sum()]
    return states


def _fit(
    network: AlignerNetwork,
    examples: list[LabelledFrames],
    epochs: float,
    config: AlignerConfig,
    rng: np.random.Generator,
) -> None:
    labels = np.concatenate([example.labels for example in examples])
    counts = np.bincount(labels, minlength=len(network.log_priors)) + 1
    # A floor keeps the division by the prior from favouring a state that was hardly seen.
    priors = np.maximum(counts / counts.sum(), 0.05 / len(counts))
    network.log_priors.copy_(torch.from_numpy(np.log(priors)))
    steps = max(1, round(epochs * len(labels) / (_STRETCH_FRAMES * _BATCH_STRETCHES)))
    optimiser = Shampoo(network.parameters(), weight_decay=_WEIGHT_DECAY)
    batches = _batches(examples, config, rng)
    for step in range(steps):
        inputs, targets = (torch.from_numpy(array).to(best_device()) for array in next(batches))
        with mixed_precision(inputs.device):
            logits = network(inputs).flatten(0, 1)
        loss = torch.nn.functional.cross_entropy(
            logits.float(), targets.flatten(), ignore_index=UNLABELLED
        )
        take_step(optimiser, loss, config.learning_rate * warm_cosine(step / steps))
        if step % 500 == 0 or step == steps - 1:
            log.info("network, step %d of %d: loss %.3f", step + 1, steps, loss.item())


def _batches(
    examples: list[LabelledFrames], config: AlignerConfig, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for inputs, labels in training_pools(examples, config.augment, CONTEXT, False, rng):
        starts = stretch_starts(len(labels), _STRETCH_FRAMES, CONTEXT, rng)
        for batch in np.array_split(starts, len(starts) // _BATCH_STRETCHES):
            yield cut_stretches(inputs, labels, batch, _STRETCH_FRAMES, CONTEXT)
