"""Stage 1: isolated words, recognised by word HMMs and from their structures, under a warp."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from corpora import cut_words, natives
from readers import HELD_OUT, TUNING, Reader
from settings import Settings
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from streams import joint_structure, stream_gaussians

from clairvoix.alignment.engine import load_engine
from clairvoix.alignment.graph import CONTINUES, Graph
from clairvoix.config import StructureConfig
from clairvoix.data.tables import markdown_table
from clairvoix.features.mel import log_mel
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.events import cepstra
from clairvoix.structure.warp import warp_audio
from clairvoix.workers import map_in_workers

_PASSES, _BEAM = 4, 1e5
_VARIANCE_FLOOR = 0.05  # Of the variance over all frames.
_SHRINKAGE = 0.5
# Chains this small need no batches, so they take the engine that is always installed.
ENGINE = load_engine("kaldi")


@dataclass(frozen=True)
class Example:
    word: str
    frames: np.ndarray
    structures: list[np.ndarray]  # For each width of stream, streams by pairs of events.


@cache
def chains(count: int, states: int) -> Any:
    """Left-to-right HMMs side by side. State n + 1 reads column n."""
    arcs = [(0 if n % states == 0 else n, n + 1, n, CONTINUES) for n in range(count * states)]
    arcs += [(n + 1, n + 1, n, CONTINUES) for n in range(count * states)]
    finals = {(chain + 1) * states: 0.0 for chain in range(count)}
    table, weights = np.array(sorted(arcs), np.int32), np.zeros(len(arcs), np.float32)
    return ENGINE.compile(Graph(count * states + 1, table, weights, finals, []))


def best_states(frames: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Each frame's state. The Gaussians are indexed by chain, state and dimension."""
    graph = chains(*means.shape[:2])
    means, variances = (each.reshape(-1, frames.shape[1]) for each in (means, variances))
    bias = (means**2 / variances + np.log(variances)).sum(axis=1)
    scores = frames @ (means / variances).T - (frames**2 @ (1 / variances).T + bias) / 2
    (path,) = ENGINE.search([graph], [scores.astype(np.float32)], _BEAM)
    assert path is not None
    return path.columns


def train_chain(
    examples: Sequence[np.ndarray], count: int, tied: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Viterbi training from equal stretches: the means, the variances and each frame's state."""
    frames = np.concatenate(examples)
    states = np.concatenate([np.arange(len(own)) * count // len(own) for own in examples])
    for _ in range(_PASSES):
        members = np.eye(count)[states].T
        members /= members.sum(axis=1, keepdims=True)
        means = members @ frames
        variances = members @ frames**2 - means**2
        variances = np.maximum(variances, (1 if tied else _VARIANCE_FLOOR) * frames.var(axis=0))
        states = np.concatenate(
            [best_states(own, means[None], variances[None]) for own in examples]
        )
    return means, variances, states


def make_example(word: str, frames: np.ndarray, settings: Settings) -> Example:
    # Frames between the frames give each event enough of them to have a spread.
    halves = np.arange(2 * len(frames) - 1)
    frames = (frames[halves // 2] + frames[(halves + 1) // 2]) / 2
    # The events are the states of an HMM that is trained on this utterance alone.
    states = train_chain([frames], settings.word_events, tied=True)[2]
    edges = np.searchsorted(states, np.arange(settings.word_events + 1))
    spans = list(map(slice, edges, edges[1:]))
    structures = []
    for width in settings.stream_widths:
        streams = StructureConfig(settings.word_cepstra, width).streams(frames.shape[1])
        structure = joint_structure(stream_gaussians(frames, spans, streams)).contrasts
        structures.append(structure / structure.mean(axis=1, keepdims=True))
    return Example(word, frames, structures)


def hear(
    experiment: Experiment[Settings], warps: Sequence[float], reader: Reader
) -> list[list[Example]]:
    """The reader's words under each warp, cut where the unwarped recording has them."""
    settings = experiment.settings
    samples, words = cut_words(experiment, reader)
    spans = {
        w.word or "": np.r_[w.phones[0].frames.start : w.phones[-1].frames.stop] for w in words
    }
    spans = {word: span for word, span in spans.items() if len(span) >= settings.word_events}
    examples = []
    for alpha in warps:
        warped = warp_audio(samples, alpha) if alpha else samples
        frames = cepstra(log_mel(warped), settings.word_cepstra, slopes=True)
        # The HMMs get the usual help against a change of voice. A structure is blind to it.
        frames -= frames[np.concatenate(list(spans.values()))].mean(axis=0)
        examples.append([make_example(w, frames[span], settings) for w, span in spans.items()])
    return examples


class WordHmms:
    def __init__(self, examples: Sequence[Example], states: int) -> None:
        self.words, self.states = sorted({example.word for example in examples}), states
        trained = [
            train_chain([each.frames for each in examples if each.word == word], states)
            for word in self.words
        ]
        self.means, self.variances = (np.array([own[n] for own in trained]) for n in (0, 1))

    def recognise(self, examples: Sequence[Example]) -> list[str]:
        firsts = (best_states(each.frames, self.means, self.variances)[0] for each in examples)
        return [self.words[state // self.states] for state in firsts]


class TwoStageLda:
    """An LDA for each stream's contrasts, then one over what those give."""

    def __init__(self, examples: Sequence[Example], width_number: int) -> None:
        self.width_number, words = width_number, [example.word for example in examples]
        lda = partial(LinearDiscriminantAnalysis, solver="eigen", shrinkage=_SHRINKAGE)
        self.first = [lda().fit(stream, words) for stream in self._streams(examples)]
        self.second = lda().fit(self._reduced(examples), words)

    def recognise(self, examples: Sequence[Example]) -> list[str]:
        return list(self.second.predict(self._reduced(examples)))

    def _streams(self, examples: Sequence[Example]) -> np.ndarray:
        return np.stack([example.structures[self.width_number] for example in examples], axis=1)

    def _reduced(self, examples: Sequence[Example]) -> np.ndarray:
        streams = zip(self.first, self._streams(examples), strict=True)
        return np.hstack([lda.transform(stream) for lda, stream in streams])


def recognise_words(experiment: Experiment[Settings]) -> list[str]:
    settings = experiment.settings

    def examples(half: str, warps: list[float]) -> list[list[Example]]:
        job = partial(hear, experiment, warps)
        heard = map_in_workers(job, natives(experiment, half), experiment.nj)
        return [sum(each, []) for each in zip(*heard, strict=True)]

    (training,), tests = examples(TUNING, [0.0]), examples(HELD_OUT, settings.warps)
    hmms = WordHmms(training, settings.word_events)
    systems: dict[str, WordHmms | TwoStageLda] = {"word HMMs": hmms}
    for number, width in enumerate(settings.stream_widths):
        systems[f"structure, streams of {width}"] = TwoStageLda(training, number)
    words = np.array([example.word for example in tests[0]])
    rows = [
        [name, *(f"{np.mean(words == system.recognise(test)):.1%}" for test in tests)]
        for name, system in systems.items()
    ]
    return [
        "## Isolated words",
        f"Accuracy on {len(words)} tokens of {len(hmms.words)} words, cut from real readings. "
        f"Training is on {len(training)} unwarped tokens, and the test audio is warped.",
        markdown_table(["Recogniser", *(f"α = {alpha:g}" for alpha in settings.warps)], rows),
    ]


if __name__ == "__main__":
    run_stage(Settings, recognise_words)
