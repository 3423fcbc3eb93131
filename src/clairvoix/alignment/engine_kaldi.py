"""Search with kaldifst and kaldi-decoder. They use costs, and keep label 0 for epsilon."""

import struct
import tempfile
from collections.abc import Sequence

import kaldi_decoder
import kaldifst
import numpy as np

from clairvoix.alignment.engine import MAX_ACTIVE_STATES, BestPath
from clairvoix.alignment.graph import Graph

_CHUNK_FRAMES = 2000
# The layout of OpenFst's ConstFst file: a header, every state, then every arc.
_MAGIC, _VERSION, _EXPANDED = 2125659606, 2, 1
_STATE = np.dtype([("cost", "f4"), ("first_arc", "u4"), ("arcs", "u4"), ("epsilons", "u4", 2)])
_ARC = np.dtype([("input", "i4"), ("output", "i4"), ("cost", "f4"), ("target", "i4")])


class KaldiEngine:
    def compile(self, graph: Graph) -> kaldifst.StdFst:
        # kaldifst takes no arrays, and a call for each arc would cost more than the search.
        with tempfile.NamedTemporaryFile(prefix="clairvoix-", suffix=".fst") as file:
            file.writelines(_as_const_fst(graph))
            file.flush()
            fst = kaldifst.StdConstFst.read(file.name)
        if fst is None:
            raise OSError(f"kaldifst cannot read the search graph in {file.name}")
        return fst

    def search(
        self, graphs: Sequence[kaldifst.StdFst], scores: Sequence[np.ndarray], beam: float
    ) -> list[BestPath | None]:
        return [_search(*pair, beam) for pair in zip(graphs, scores, strict=True)]


def _as_const_fst(graph: Graph) -> list[bytes]:
    sources, targets, columns, labels = graph.arcs.T
    states = np.zeros(graph.states, _STATE)
    states["cost"] = np.inf
    states["cost"][list(graph.finals)] = [-weight for weight in graph.finals.values()]
    states["arcs"] = np.bincount(sources, minlength=graph.states)
    states["first_arc"] = states["arcs"].cumsum() - states["arcs"]
    arcs = np.empty(len(sources), _ARC)
    arcs["input"], arcs["output"] = columns + 1, labels + 1
    arcs["cost"], arcs["target"] = -graph.weights, targets
    kind = struct.pack("=ii5si8s", _MAGIC, 5, b"const", 8, b"standard")
    flags, start = 0, 0
    sizes = struct.pack("=iiQqqq", _VERSION, flags, _EXPANDED, start, len(states), len(arcs))
    return [kind, sizes, states.tobytes(), arcs.tobytes()]


def _search(fst: kaldifst.StdFst, scores: np.ndarray, beam: float) -> BestPath | None:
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
