"""What all our networks share: their device, their files and their learning-rate schedule."""

import math
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from clairvoix.data.files import read_arrays, write_arrays
from clairvoix.errors import UserError

Network = TypeVar("Network", bound=nn.Module)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def has_bfloat16(device: torch.device) -> bool:
    """Emulated, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


def mixed_precision(device: torch.device) -> torch.autocast:
    native = has_bfloat16(device)
    return torch.autocast(device.type if native else "cpu", torch.bfloat16, enabled=native)


def for_inference(network: Network) -> Network:
    """On the best device, in its fastest precision. Buffers hold statistics, and keep theirs."""
    network.to(best_device()).eval().requires_grad_(False)
    if has_bfloat16(best_device()):
        for parameter in network.parameters():
            parameter.data = parameter.data.bfloat16()
    return network


def save_weights(network: nn.Module, path: Path, more: dict[str, np.ndarray] | None = None) -> None:
    """Parameters go in half precision. Buffers hold statistics, whose range needs more."""
    arrays = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    halved = {name: arrays[name].astype("float16") for name, _ in network.named_parameters()}
    write_arrays(path, arrays | halved | (more or {}))


def load_weights(
    network: Network, path: Path, arrays: dict[str, np.ndarray] | None = None
) -> Network:
    """`arrays` are the file's, if the caller has read them already."""
    weights = {k: torch.from_numpy(v) for k, v in (arrays or read_arrays(path)).items()}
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
