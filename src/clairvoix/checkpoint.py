"""Where an interrupted training goes on from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from clairvoix.data.files import read_arrays, write_arrays

Tensors = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Checkpoint:
    """Named groups of tensors in one file. Without a path, nothing is kept."""

    path: Path | None = None

    def save(self, done: int, **groups: Mapping[str, torch.Tensor]) -> None:
        arrays = {
            f"{group}/{name}": tensor.detach().cpu().numpy()
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        if self.path:
            write_arrays(self.path, arrays | {"done": np.array(done)})

    def load(self) -> tuple[int, dict[str, Tensors]]:
        """How many epochs or rounds were done, and the groups that were saved after the last."""
        if not (self.path and self.path.exists()):
            return 0, {}
        arrays = read_arrays(self.path)
        done = int(arrays.pop("done"))
        return done, _grouped({name: torch.from_numpy(array) for name, array in arrays.items()})


def optimiser_tensors(optimiser: torch.optim.Optimizer) -> Tensors:
    return {
        f"{number}/{name}": torch.as_tensor(value)
        for number, state in optimiser.state_dict()["state"].items()
        for name, value in state.items()
        if value is not None
    }


def restore_optimiser(optimiser: torch.optim.Optimizer, tensors: Tensors) -> None:
    state = {int(number): own for number, own in _grouped(tensors).items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


def seeded(*numbers: int) -> np.random.Generator:
    """Seeds torch too. With a seed per epoch, a resumed run draws what a whole one does."""
    rng = np.random.default_rng(numbers)
    torch.manual_seed(int(rng.integers(2**62)))
    return rng


def _grouped(tensors: Tensors) -> dict[str, Tensors]:
    groups: dict[str, Tensors] = {}
    for key, tensor in tensors.items():
        group, name = key.split("/", 1)
        groups.setdefault(group, {})[name] = tensor
    return groups
