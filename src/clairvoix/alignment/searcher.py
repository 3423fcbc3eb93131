"""Searches prompts' graphs with one engine, building each distinct graph once."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from clairvoix.alignment.engine import BestPath, load_engine, search_widening
from clairvoix.alignment.grammar import make_grammar
from clairvoix.alignment.graph import CONTINUES, Label, make_graph
from clairvoix.config import GrammarConfig
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt

_NARROW_SHARE = 8 / 15  # Of the beam. The search then takes about a quarter of the time.


class Searcher:
    def __init__(self, engine: str, language: Language, beam: float, graphs_kept: int) -> None:
        self.engine = load_engine(engine)
        self._language = language
        self._beam = beam
        self._make_grammar = functools.lru_cache(graphs_kept)(make_grammar)
        self._compiled = functools.lru_cache(graphs_kept)(self._compile)

    def search(
        self,
        prompts: Sequence[Prompt],
        scores: Sequence[np.ndarray],
        grammar: GrammarConfig,
        narrow_first: bool = False,
    ) -> list[tuple[BestPath | None, list[Label]]]:
        """Each best path, with the table that its labels index.

        Many readings are faultless, and a narrow beam is enough to show it. With `narrow_first`,
        only the others are searched with the whole beam.
        """
        compiled = [self._compiled(prompt, grammar) for prompt in prompts]
        graphs, labels = [graph for graph, _ in compiled], [table for _, table in compiled]
        paths: dict[int, BestPath | None] = {}
        if narrow_first:
            beam = _NARROW_SHARE * self._beam
            for i, path in enumerate(self.engine.search(graphs, scores, beam)):
                if (
                    path
                    and _is_faultless(path, labels[i], len(prompts[i]))
                    and _worst_loss(path, scores[i]) < beam
                ):
                    paths[i] = path
        rest = [i for i in range(len(prompts)) if i not in paths]
        found = search_widening(
            self.engine, [graphs[i] for i in rest], [scores[i] for i in rest], self._beam
        )
        paths.update(zip(rest, found, strict=True))
        return [(paths[i], table) for i, table in enumerate(labels)]

    def forget(self) -> None:
        """Drops the graphs that are kept for recent prompts."""
        self._make_grammar.cache_clear()
        self._compiled.cache_clear()

    def _compile(self, prompt: Prompt, grammar: GrammarConfig) -> tuple[Any, list[Label]]:
        graph = make_graph(self._make_grammar(len(prompt), grammar), prompt, self._language)
        return self.engine.compile(graph), graph.labels


def _is_faultless(path: BestPath, labels: list[Label], words: int) -> bool:
    """Whether it reads each word once, in order, with nothing but pauses between them."""
    started = (labels[number] for number in path.labels[path.labels != CONTINUES].tolist())
    said = [(own.sound, own.position) for own in started if own.opens and own.sound != "pause"]
    return said == [("word", position) for position in range(words)]


def _worst_loss(path: BestPath, scores: np.ndarray) -> float:
    """The most that the path loses, over any stretch, to the last column, which fits any sound.

    A pruned path was a whole beam behind. To catch up, it needs this one to fit badly somewhere.
    """
    losses = np.cumsum(scores[:, -1] - scores[np.arange(len(scores)), path.columns])
    return float((losses - np.minimum.accumulate(np.minimum(losses, 0))).max())
