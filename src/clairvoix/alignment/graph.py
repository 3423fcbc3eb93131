"""A grammar expanded to HMM states, as plain arcs that either engine can load."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clairvoix.alignment.grammar import Grammar, Move, Sound
from clairvoix.alignment.topology import STATES_PER_PHONE, Columns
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
    listed = np.array(builder.entries + builder.links, np.int32).reshape(-1, 4)
    arcs = np.concatenate([listed, _within_phones(*np.array(builder.phones).reshape(-1, 2).T)])
    weights = np.zeros(len(arcs), np.float32)
    weights[: len(builder.weights)] = builder.weights
    order = arcs[:, 0].argsort(kind="stable")
    return Graph(builder.states, arcs[order], weights[order], grammar.finals, builder.labels)


def _within_phones(first_states: np.ndarray, first_columns: np.ndarray) -> np.ndarray:
    """The arcs inside every phone: each of its states loops, and leads to the next."""
    steps = [(n, n) for n in range(STATES_PER_PHONE)]
    steps += [(n - 1, n) for n in range(1, STATES_PER_PHONE)]
    pattern = np.array([(source, target, target, CONTINUES) for source, target in steps])
    offsets = np.column_stack([first_states, first_states, first_columns, 0 * first_columns])
    return (offsets[:, None] + pattern).reshape(-1, 4).astype(np.int32)


_WayIn = tuple[int, int, int]  # An arc's target, column and label.


class _Builder:
    """Its lists of numbers are flat, since those convert to arrays fastest."""

    def __init__(self, states: int, prompt: Prompt, language: Language) -> None:
        self.states = states
        self.prompt = prompt
        self.phone_ids = language.phone_ids
        self.columns = Columns(len(language.phones))
        self.labels = [Label("pause", None, None, False)]
        self.entries: list[int] = []  # The arcs that leave the grammar's states.
        self.weights: list[float] = []  # Theirs. No other arc has a weight.
        self.links: list[int] = []  # The other arcs, but for those inside a phone.
        self.phones: list[int] = []  # Each phone's first state and first column.
        self.ways_in: dict[tuple[Sound, int], list[_WayIn]] = {}

    def add(self, move: Move) -> None:
        # Moves that make one sound on the way to one state share its HMM states: a jump costs
        # one more arc, not another copy of the word.
        source, target, sound, _, weight = move
        if (sound, target) not in self.ways_in:
            self.ways_in[sound, target] = self._expand(move)
        for way_in in self.ways_in[sound, target]:
            self.entries += (source, *way_in)
            self.weights.append(weight)

    def _expand(self, move: Move) -> list[_WayIn]:
        if move.sound == "hub":
            return [(move.target, self.columns.anything, self._label(move, None, True))]
        if move.sound == "insertion":
            return [self._unknown_speech(move)]
        if move.position is None:
            return self._spell(move, [(SILENCE,)])
        pronunciations = self.prompt[move.position].pronunciations
        if move.sound == "word":
            return self._spell(move, pronunciations)
        usual = pronunciations[0]
        if move.sound == "substitution":
            return self._spell(move, [usual])
        # A lone first phone is too often a breath or a long onset, unless the word has only two.
        lengths = range(min(2, len(usual) - 1), min(len(usual), _TRUNCATION_PHONES + 1))
        return self._spell(move, [usual[:length] for length in lengths if length])

    def _unknown_speech(self, move: Move) -> _WayIn:
        """A row of states that sets the least length. Only the last loops."""
        first, column = self.states, self.columns.unknown
        self.states += _MIN_INSERTION_FRAMES - 1
        last = self.states - 1
        for state in range(first, last):
            self.links += (state, state + 1, column, CONTINUES)
        self.links += (last, last, column, CONTINUES, last, move.target, column, CONTINUES)
        return first, column, self._label(move, None, True)

    def _spell(self, move: Move, pronunciations: Sequence[Pronunciation]) -> list[_WayIn]:
        """A tree of phones. A search spends most of its time on the beginnings of words that were
        not said, so pronunciations that begin alike share their beginning."""
        ways_in, lenient = [], move.sound == "substitution"
        last_states: dict[tuple[int | None, str], int] = {}
        for phones in pronunciations:
            last = None
            for phone in phones:
                columns = self.columns.of_phone(self.phone_ids[phone], lenient)
                if (last, phone) not in last_states:
                    way_in = (self.states, columns[0], self._label(move, phone, last is None))
                    if last is None:
                        ways_in.append(way_in)
                    else:
                        self.links += (last, *way_in)
                    self.phones += way_in[:2]
                    self.states += STATES_PER_PHONE
                    last_states[last, phone] = self.states - 1
                last = last_states[last, phone]
            assert last is not None
            # The last frame is spent on the arc back into the grammar.
            for state in (last - 1, last):
                self.links += (state, move.target, columns[-1], CONTINUES)
        return ways_in

    def _label(self, move: Move, phone: str | None, opens: bool) -> int:
        self.labels.append(Label(move.sound, move.position, phone, opens))
        return len(self.labels) - 1
