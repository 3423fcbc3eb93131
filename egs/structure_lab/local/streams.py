"""The structure of one word or digit string, whose events are stretches of its frames."""

from collections.abc import Sequence

import numpy as np

from clairvoix.config import StructureConfig
from clairvoix.structure.events import gather
from clairvoix.structure.gaussians import Gaussians, estimate_gaussians
from clairvoix.structure.structures import Structure, make_structure


def stream_gaussians(
    frames: np.ndarray, spans: Sequence[slice], streams: Sequence[slice]
) -> list[Gaussians]:
    """Each stream is estimated apart: a word has too few frames to span all of them together."""
    whole = gather(frames, enumerate(spans), len(spans))
    parts = (
        whole | {"sums": whole["sums"][:, s], "squares": whole["squares"][:, s, s]} for s in streams
    )
    return [estimate_gaussians(part, StructureConfig.prior_tokens) for part in parts]


def joint_structure(streams: Sequence[Gaussians]) -> Structure:
    each = [make_structure(gaussians, [slice(None)]) for gaussians in streams]
    return Structure(each[0].pairs, np.concatenate([structure.contrasts for structure in each]))
