"""A prompt's weighted grammar of readings, right and wrong. State i stands before word i."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from clairvoix.config import GrammarConfig

Sound = Literal["word", "substitution", "truncation", "insertion", "pause", "hub"]
_HUB_WORDS = 8
_PRIOR_WORDS = 500  # The configured weights count for as much as this many labelled words.


class Move(NamedTuple):
    """An arc. Every one consumes audio, so the grammar needs no epsilon."""

    source: int
    target: int
    sound: Sound
    position: int | None
    weight: float


@dataclass(frozen=True)
class Grammar:
    states: int
    moves: list[Move]  # Their weights are log probabilities.
    finals: dict[int, float]


def make_grammar(words: int, config: GrammarConfig) -> Grammar:
    """The grammar depends on the prompt's length alone; the graph gives its words their sounds."""
    kinds = [_correct, _pause]
    if not config.strict:
        kinds += [_repetitions, _skips, _stumbles, _insertion, _hub_entry]
    moves = [
        move for state in range(words + 1) for kind in kinds for move in kind(state, words, config)
    ]
    finals = {words: config.correct}
    if not config.strict and config.early_end > 0:
        finals |= dict.fromkeys(range(words), config.early_end)
    moves = [move for move in moves if move.weight > 0]
    totals: dict[int, float] = defaultdict(float, finals)
    for move in moves:
        totals[move.source] += move.weight
    moves = [move._replace(weight=math.log(move.weight / totals[move.source])) for move in moves]
    if not config.strict:
        moves += _hub_exits(words, config)
    return Grammar(
        states=1 + max(move.target for move in moves),
        moves=moves,
        finals={state: math.log(weight / totals[state]) for state, weight in finals.items()},
    )


def tune_weights(config: GrammarConfig, labelled: Mapping[str, Sequence[int]]) -> GrammarConfig:
    """Moves each weight toward its miscue's rate: a count, in a number of words."""
    weights: dict[str, Any] = {}
    for kind, (count, words) in labelled.items():
        prior = getattr(config, kind)
        if prior > 0:  # A path that the user has removed stays removed.
            weights[kind] = (config.correct * count + prior * _PRIOR_WORDS) / (words + _PRIOR_WORDS)
    return replace(config, **weights)


def _read(state: int, position: int, weight: float) -> Move:
    return Move(state, position + 1, "word", position, weight)


def _correct(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    if state < words:
        yield _read(state, state, config.correct)


def _pause(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    yield Move(state, state, "pause", None, config.pause)


def _repetitions(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    for back in range(1, min(state, config.reach) + 1):
        weight = config.repetition if back == 1 else config.restart * config.decay**back
        yield _read(state, state - back, weight)


def _skips(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    for ahead in range(1, min(words - 1 - state, config.reach) + 1):
        weight = config.skip if ahead == 1 else config.long_skip * config.decay**ahead
        yield _read(state, state + ahead, weight)


def _stumbles(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    if state < words:
        yield Move(state, state, "truncation", state, config.truncation)
        yield Move(state, state + 1, "substitution", state, config.substitution)


def _insertion(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    yield Move(state, state, "insertion", None, config.insertion)


def _hub(position: int, words: int) -> int:
    return words + 1 + min(position, words - 1) // _HUB_WORDS


def _hub_entry(state: int, words: int, config: GrammarConfig) -> Iterator[Move]:
    # Jumps beyond the reach go through a chain of hubs, a frame each, which keeps the graph and
    # the search linear. Entering costs a little more than the longest direct jump.
    if words > config.reach:
        weight = min(config.restart, config.long_skip) * config.decay ** (config.reach + 1)
        yield Move(state, _hub(state, words), "hub", None, weight)


def _hub_exits(words: int, config: GrammarConfig) -> Iterator[Move]:
    # These are not normalised: the entry has paid for the jump, and each hop for its length.
    if words > config.reach:
        for position in range(words):
            yield _read(_hub(position, words), position, 0.0)
        hop = _HUB_WORDS * math.log(config.decay)
        for hub in range(_hub(0, words), _hub(words, words)):
            yield Move(hub, hub + 1, "hub", None, hop)
            yield Move(hub + 1, hub, "hub", None, hop)
