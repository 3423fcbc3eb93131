"""Search with kaldifst and kaldi-decoder. They use costs, and keep label 0 for epsilon."""

from collections.abc import Sequence

import kaldi_decoder
import kaldifst
import numpy as np

from clairvoix.alignment.engine import MAX_ACTIVE_STATES, BestPath
from clairvoix.alignment.graph import Graph

_CHUNK_FRAMES = 2000


class KaldiEngine:
    def compile(self, graph: Graph) -> kaldifst.StdVectorFst:
        fst = kaldifst.StdVectorFst()
        for _ in range(graph.states):
            fst.add_state()
        fst.start = 0
        sources, targets, columns, labels = (graph.arcs + np.array([0, 0, 1, 1])).T.tolist()
        arcs = map(kaldifst.StdArc, columns, labels, (-graph.weights).tolist(), targets)
        for source, arc in zip(sources, arcs, strict=True):
            fst.add_arc(source, arc)
        for state, weight in graph.finals.items():
            fst.set_final(state, -weight)
        return fst

    def search(
        self, graphs: Sequence[kaldifst.StdVectorFst], scores: Sequence[np.ndarray], beam: float
    ) -> list[BestPath | None]:
        return [_search(*pair, beam) for pair in zip(graphs, scores, strict=True)]


def _search(fst: kaldifst.StdVectorFst, scores: np.ndarray, beam: float) -> BestPath | None:
    options = kaldi_decoder.FasterDecoderOptions(beam=beam, max_active=MAX_ACTIVE_STATES)
    decoder = kaldi_decoder.FasterDecoder(fst, options)
    decoder.init_decoding()
    for first in range(0, len(scores), _CHUNK_FRAMES):  # A decodable copies what it is given.
        chunk = scores[first : first + _CHUNK_FRAMES]
        decoder.advance_decoding(kaldi_decoder.DecodableCtc(chunk, offset=first))
    # get_best_path() reports success even for a path that stops short of a final state.
    if not decoder.reached_final():
        return None
    _, columns, labels, cost = kaldifst.get_linear_symbol_sequence(decoder.get_best_path()[1])
    return BestPath(np.array(columns) - 1, np.array(labels) - 1, -cost.value1 - cost.value2)
