"""Search with k2, in batches. It uses scores, and ends each path on an arc labelled -1."""

from collections.abc import Iterator, Sequence

import k2
import numpy as np
import torch

from clairvoix.alignment.engine import MAX_ACTIVE_STATES, BestPath
from clairvoix.alignment.graph import Graph
from clairvoix.networks import best_device

_BATCH_FRAMES = 20_000
_LATTICE_BEAM = 1.0  # Only the best path is read, so the lattice can be thin.


class K2Engine:
    def __init__(self) -> None:
        self.device = best_device() if k2.with_cuda else torch.device("cpu")

    def compile(self, graph: Graph) -> k2.Fsa:
        endings = np.array([(state, graph.states, -1, -1) for state in graph.finals], np.int32)
        arcs = np.concatenate([graph.arcs, endings])
        weights = np.concatenate([graph.weights, np.array([*graph.finals.values()], np.float32)])
        order = arcs[:, 0].argsort(kind="stable")
        # k2 keeps an arc as four 32-bit words, the last being the bits of its float score.
        packed = np.column_stack([arcs[order, :3], weights[order].view(np.int32)])
        return k2.Fsa(torch.from_numpy(packed), aux_labels=torch.from_numpy(arcs[order, 3]))

    def search(
        self, graphs: Sequence[k2.Fsa], scores: Sequence[np.ndarray], beam: float
    ) -> list[BestPath | None]:
        paths: list[BestPath | None] = [None] * len(graphs)
        for batch in _batches([len(matrix) for matrix in scores]):
            found = self._search([graphs[i] for i in batch], [scores[i] for i in batch], beam)
            for index, path in zip(batch, found, strict=True):
                paths[index] = path
        return paths

    def _search(
        self, graphs: list[k2.Fsa], scores: list[np.ndarray], beam: float
    ) -> Iterator[BestPath | None]:
        matrices = [torch.from_numpy(matrix) for matrix in scores]
        padded = torch.nn.utils.rnn.pad_sequence(matrices, batch_first=True).to(self.device)
        spans = torch.tensor([(i, 0, len(m)) for i, m in enumerate(scores)], dtype=torch.int32)
        lattices = k2.intersect_dense_pruned(
            k2.create_fsa_vec(graphs).to(self.device),
            k2.DenseFsaVec(padded, spans),
            search_beam=beam,
            output_beam=_LATTICE_BEAM,
            min_active_states=20,
            max_active_states=MAX_ACTIVE_STATES,
        )
        best = k2.shortest_path(lattices, use_double_scores=True).to("cpu")
        for index in range(len(graphs)):
            path = best[index]
            if path.num_arcs == 0:
                yield None
            else:
                total = float(path.scores.double().sum())
                yield BestPath(path.labels[:-1].numpy(), path.aux_labels[:-1].numpy(), total)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indices, longest first as k2 requires, in batches of bounded padded size."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    while order:
        size = max(1, _BATCH_FRAMES // lengths[order[0]])
        yield order[:size]
        order = order[size:]
