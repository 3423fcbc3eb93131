"""Recognition with a loop over a small vocabulary, such as the phones or the digits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clairvoix.alignment.aligner import Aligner
from clairvoix.alignment.engine import search_widening
from clairvoix.alignment.grammar import Grammar, Move
from clairvoix.alignment.graph import CONTINUES, make_graph
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt

Words = tuple[int, ...]  # Their places in the vocabulary.

_BEAM = 200.0  # Scores are not scaled down here, and a runner-up may trail far behind for a while.


@dataclass(frozen=True)
class Hypothesis:
    words: Words
    phones: list[tuple[str, slice]]  # Each with its frames.
    score: float  # The log-likelihood, less the penalty for each word.


def recognise(
    log_mel: np.ndarray, vocabulary: Prompt, aligner: Aligner, language: Language, penalty: float
) -> Iterator[Hypothesis]:
    """Distinct word sequences, the best first. Each search bars those found before it."""
    scores = aligner.network.likelihoods(aligner.network.log_posteriors(log_mel))
    engine = aligner.searcher.engine
    found: list[Words] = [()]
    while True:
        graph = make_graph(loop_grammar(len(vocabulary), found, penalty), vocabulary, language)
        (path,) = search_widening(engine, [engine.compile(graph)], [scores], _BEAM)
        if path is None:
            return
        starts = np.flatnonzero(path.labels != CONTINUES).tolist()
        labels = [graph.labels[number] for number in path.labels[starts]]
        spans = map(slice, starts, [*starts[1:], len(scores)])
        said = [pair for pair in zip(labels, spans, strict=True) if pair[0].sound == "word"]
        found.append(tuple(label.position or 0 for label, _ in said if label.opens))
        yield Hypothesis(found[-1], [(label.phone or "", span) for label, span in said], path.score)


def loop_grammar(words: int, barred: Sequence[Words], penalty: float) -> Grammar:
    """Any sequence of the words, with pauses, except the barred ones.

    A state for each beginning of a barred sequence comes first. Then comes one for each word, which
    a path takes once it has left them all: a graph needs one word to lead into each state.
    """
    beginnings = sorted({(), *(each[: n + 1] for each in barred for n in range(len(each)))})
    numbers = {beginning: state for state, beginning in enumerate(beginnings)}
    states, moves = len(beginnings) + words, []
    for state in range(states):
        moves.append(Move(state, state, "pause", None, 0.0))
        for word in range(words):
            target = len(beginnings) + word
            if state < len(beginnings):
                target = numbers.get((*beginnings[state], word), target)
            moves.append(Move(state, target, "word", word, -penalty))
    finals = set(range(states)) - {numbers[each] for each in barred}
    return Grammar(states, moves, dict.fromkeys(sorted(finals), 0.0))
