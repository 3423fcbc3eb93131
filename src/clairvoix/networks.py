"""What all our networks share: their device, their files and their learning-rate schedule."""

import math
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from clairvoix.data.files import read_arrays, write_arrays
from clairvoix.errors import UserError

Network = TypeVar("Network", bound=nn.Module)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def mixed_precision(device: torch.device) -> torch.autocast:
    """Training runs in bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device)[0] >= 8
    else:
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast(device.type if native else "cpu", torch.bfloat16, enabled=native)


def save_weights(network: nn.Module, path: Path) -> None:
    """Parameters go in half precision. Buffers hold statistics, whose range needs more."""
    arrays = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    halved = {name: arrays[name].astype("float16") for name, _ in network.named_parameters()}
    write_arrays(path, arrays | halved)


def load_weights(network: Network, path: Path) -> Network:
    weights = {name: torch.from_numpy(array) for name, array in read_arrays(path).items()}
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise UserError(f"{path} does not fit the network that the config describes") from error
    return network.eval().requires_grad_(False)


def warm_cosine(progress: float) -> float:
    """The share of the peak learning rate to use, for `progress` from 0 to 1."""
    return min(1.0, 0.02 + progress / 0.04) * 0.5 * (1 + math.cos(math.pi * progress))


def take_step(optimiser: torch.optim.Optimizer, loss: torch.Tensor, learning_rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = learning_rate
    optimiser.zero_grad(set_to_none=True)
    loss.backward()
    optimiser.step()
