"""Searches prompts' graphs with one engine, building each distinct graph once."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from clairvoix.alignment.engine import BestPath, load_engine, search_widening
from clairvoix.alignment.grammar import make_grammar
from clairvoix.alignment.graph import Label, make_graph
from clairvoix.config import GrammarConfig
from clairvoix.lang.language import Language
from clairvoix.lang.prompt import Prompt


class Searcher:
    def __init__(self, engine: str, language: Language, beam: float, graphs_kept: int) -> None:
        self.engine = load_engine(engine)
        self._language = language
        self._beam = beam
        self._make_grammar = functools.lru_cache(graphs_kept)(make_grammar)
        self._compiled = functools.lru_cache(graphs_kept)(self._compile)

    def search(
        self, prompts: Sequence[Prompt], scores: Sequence[np.ndarray], grammar: GrammarConfig
    ) -> list[tuple[BestPath | None, list[Label]]]:
        """Each best path, with the table that its labels index."""
        compiled = [self._compiled(prompt, grammar) for prompt in prompts]
        paths = search_widening(self.engine, [graph for graph, _ in compiled], scores, self._beam)
        return [(path, labels) for path, (_, labels) in zip(paths, compiled, strict=True)]

    def _compile(self, prompt: Prompt, grammar: GrammarConfig) -> tuple[Any, list[Label]]:
        graph = make_graph(self._make_grammar(len(prompt), grammar), prompt, self._language)
        return self.engine.compile(graph), graph.labels
