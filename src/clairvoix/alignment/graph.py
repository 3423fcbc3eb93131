"""A grammar expanded to HMM states, as plain arcs that either engine can load."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clairvoix.alignment.grammar import Grammar, Move, Sound
from clairvoix.alignment.topology import Columns
from clairvoix.lang.language import SILENCE, Language
from clairvoix.lang.lexicon import Pronunciation
from clairvoix.lang.prompt import Prompt

CONTINUES = 0  # The label of every arc that does not start a phone.
_MIN_INSERTION_FRAMES = 10
_TRUNCATION_PHONES = 4


class Label(NamedTuple):
    """What starts where a path takes an arc with this label."""

    sound: Sound
    position: int | None
    phone: str | None
    opens: bool  # It is the first phone of its word.

    @property
    def is_whole_word(self) -> bool:
        return self.sound in ("word", "substitution")


@dataclass(frozen=True)
class Graph:
    """Epsilon-free: each arc consumes one frame. State 0 is the start."""

    states: int
    arcs: np.ndarray  # Rows of source, target, column and label, sorted by source.
    weights: np.ndarray  # Log probabilities.
    finals: dict[int, float]
    labels: list[Label]


def make_graph(grammar: Grammar, prompt: Prompt, language: Language) -> Graph:
    builder = _Builder(grammar.states, prompt, language)
    for move in grammar.moves:
        builder.add(move)
    table = np.array(builder.arcs).reshape(-1, 5)
    table = table[table[:, 0].argsort(kind="stable")]
    arcs, weights = table[:, :4].astype(np.int32), table[:, 4].astype(np.float32)
    return Graph(builder.states, arcs, weights, grammar.finals, builder.labels)


class _Builder:
    def __init__(self, states: int, prompt: Prompt, language: Language) -> None:
        self.states = states
        self.prompt = prompt
        self.phone_ids = language.phone_ids
        self.columns = Columns(len(language.phones))
        self.arcs: list[float] = []  # Flat, five numbers an arc: it converts to an array fastest.
        self.labels = [Label("pause", None, None, False)]
        self.entries: dict[tuple[Sound, int], list[tuple[int, int, int]]] = {}

    def add(self, move: Move) -> None:
        # Moves that make one sound on the way to one state share its HMM states: a jump costs
        # one more arc, not another copy of the word.
        key = (move.sound, move.target)
        if key not in self.entries:
            self.entries[key] = self._expand(move)
        for entry in self.entries[key]:
            self.arcs += (move.source, *entry, move.weight)

    def _expand(self, move: Move) -> list[tuple[int, int, int]]:
        """Lays out the move's sound; returns the target, column and label of each way in."""
        if move.sound == "hub":
            return [(move.target, self.columns.anything, self._label(move, None, True))]
        if move.sound == "insertion":
            steps = [(self.columns.unknown, CONTINUES)] * _MIN_INSERTION_FRAMES
            steps[0] = (self.columns.unknown, self._label(move, None, True))
            return [self._chain(steps, move.target)]
        if move.position is None:
            return [self._spell(move, (SILENCE,))]
        pronunciations = self.prompt[move.position].pronunciations
        if move.sound == "word":
            return [self._spell(move, phones) for phones in pronunciations]
        usual = pronunciations[0]
        if move.sound == "substitution":
            return [self._spell(move, usual)]
        # A lone first phone is too often a breath or a long onset, unless the word has only two.
        lengths = range(min(2, len(usual) - 1), min(len(usual), _TRUNCATION_PHONES + 1))
        return [self._spell(move, usual[:length]) for length in lengths if length]

    def _spell(self, move: Move, phones: Pronunciation) -> tuple[int, int, int]:
        steps = []
        for index, phone in enumerate(phones):
            first, *rest = self.columns.of_phone(
                self.phone_ids[phone], move.sound == "substitution"
            )
            steps.append((first, self._label(move, phone, index == 0)))
            steps += [(column, CONTINUES) for column in rest]
        return self._chain(steps, move.target)

    def _chain(self, steps: list[tuple[int, int]], target: int) -> tuple[int, int, int]:
        """Looping states in a row. Their last frame is spent on the arc into `target`."""
        first, last = self.states, self.states + len(steps) - 1
        self.states = last + 1
        for state, (column, label) in enumerate(steps, first):
            self.arcs += (state, state, column, CONTINUES, 0.0)
            if state > first:
                self.arcs += (state - 1, state, column, label, 0.0)
        for state in (last - 1, last):
            self.arcs += (state, target, steps[-1][0], CONTINUES, 0.0)
        return (first, *steps[0])

    def _label(self, move: Move, phone: str | None, opens: bool) -> int:
        self.labels.append(Label(move.sound, move.position, phone, opens))
        return len(self.labels) - 1
