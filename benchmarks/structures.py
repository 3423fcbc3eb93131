"""How long the structures of many readers of one passage take, and all their distances."""

import argparse
import time

import numpy as np

from clairvoix.config import StructureConfig
from clairvoix.lang.language import load_language
from clairvoix.structure.events import gather
from clairvoix.structure.schemes import Scheme
from clairvoix.structure.structures import group_distances

_PHONE_FRAMES, _MISSING_SHARE = 8, 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, default=2000)
    parser.add_argument("--phones", type=int, default=220)
    options = parser.parse_args()
    config, rng = StructureConfig(), np.random.default_rng(0)
    scheme = Scheme("passage", load_language("en"), config)
    structures, making = [], 0.0
    for _ in range(options.speakers):  # The time does not depend on the values, so they are noise.
        frames = rng.normal(size=(options.phones * _PHONE_FRAMES, 2 * config.cepstra))
        said = np.flatnonzero(rng.random(options.phones) > _MISSING_SHARE)
        tokens = [(n, slice(n * _PHONE_FRAMES, (n + 1) * _PHONE_FRAMES)) for n in said]
        statistics = gather(frames, tokens, options.phones)
        started = time.process_time()
        structures.append(scheme.structure(scheme.gaussians(statistics)))
        making += time.process_time() - started
    started = time.process_time()
    group_distances(structures, config)
    print(f"CPU seconds: structures {making:.1f}, all pairs {time.process_time() - started:.1f}")


if __name__ == "__main__":
    main()
