"""The small interface behind which k2 or Kaldi's decoder searches a graph."""

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from clairvoix.alignment.graph import Graph
from clairvoix.errors import UserError

MAX_ACTIVE_STATES = 10_000


@dataclass(frozen=True)
class BestPath:
    columns: np.ndarray  # One per frame.
    labels: np.ndarray  # Likewise.
    score: float


class Engine(Protocol):
    def compile(self, graph: Graph) -> Any:
        """The graph in the engine's own form."""

    def search(
        self, graphs: Sequence[Any], scores: Sequence[np.ndarray], beam: float
    ) -> list[BestPath | None]:
        """Each compiled graph's best path over its scores; None where no path ends."""


def load_engine(name: str) -> Engine:
    has_k2 = importlib.util.find_spec("k2") is not None
    if name == "k2" and not has_k2:
        raise UserError("search.engine is k2, which is not installed; see docs/install.md")
    if name != "kaldi" and has_k2:
        from clairvoix.alignment.engine_k2 import K2Engine

        return K2Engine()
    from clairvoix.alignment.engine_kaldi import KaldiEngine

    return KaldiEngine()


def search_widening(
    engine: Engine, graphs: Sequence[Any], scores: Sequence[np.ndarray], beam: float
) -> list[BestPath | None]:
    """Searches again, with a wider beam, wherever every path that ends was pruned."""
    paths: list[BestPath | None] = [None] * len(graphs)
    for width in (beam, 4 * beam, 50 * beam):
        failed = [index for index, path in enumerate(paths) if path is None]
        if failed:
            found = engine.search([graphs[i] for i in failed], [scores[i] for i in failed], width)
            for index, path in zip(failed, found, strict=True):
                paths[index] = path
    return paths
