"""An optimiser that gets further than Adam in the few epochs that two cores allow."""

from collections.abc import Iterable
from typing import Any

import torch

from clairvoix.networks import mixed_precision

_MOMENTUM = 0.9
_STATISTICS_DECAY = 0.95
_DAMPING = 1e-2
_UPDATE_SIZE = 0.25  # About the size of Adam's steps, so that learning rates carry over.
_STATISTICS_EVERY, _REFRESH_EVERY = 4, 80


class Shampoo(torch.optim.Optimizer):
    """Momentum, whitened over each layer's inputs, with decoupled weight decay.

    This is one side of Shampoo (Gupta, Koren and Singer, 2018). Without batch normalisation a
    layer's inputs are strongly correlated, and plain gradients move along few of their directions.
    """

    def __init__(self, parameters: Iterable[Any], weight_decay: float = 0.0) -> None:
        super().__init__(parameters, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"]:
                update = self._direction(parameter).view_as(parameter)
                size = update.norm() / update.numel() ** 0.5
                parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.addcmul_(update, -group["lr"] * _UPDATE_SIZE / (size + 1e-20))

    def _direction(self, parameter: torch.Tensor) -> torch.Tensor:
        assert parameter.grad is not None
        gradient = parameter.grad.reshape(len(parameter), -1)
        state = self.state[parameter]
        if not state:
            inputs = gradient.shape[1]
            state.update(
                step=0,
                momentum=torch.zeros_like(gradient),
                moments=gradient.new_zeros(inputs, inputs),
            )
        step = int(state["step"])
        state["step"] = step + 1
        momentum = state["momentum"].mul_(_MOMENTUM).add_(gradient)
        early = step < _REFRESH_EVERY  # The statistics are still changing fast.
        if early or step % _STATISTICS_EVERY == 0:
            with mixed_precision(gradient.device):
                state["moments"].mul_(_STATISTICS_DECAY).add_(gradient.T @ gradient)
        if step % (_REFRESH_EVERY // 8 if early else _REFRESH_EVERY) == 0:
            state["whitener"] = _inverse_root(state["moments"])
        with mixed_precision(gradient.device):
            whitened: torch.Tensor = gradient.add(momentum, alpha=_MOMENTUM) @ state["whitener"]
        return whitened.float()


def _inverse_root(moments: torch.Tensor) -> torch.Tensor:
    # Damping first also spares the solver the zero rows of dead inputs, on which it can fail.
    scaled = moments / (moments.diagonal().mean() + 1e-30)
    scaled.diagonal().add_(_DAMPING)
    values, vectors = torch.linalg.eigh(scaled)
    root: torch.Tensor = (vectors * values.clamp_min(_DAMPING).rsqrt()) @ vectors.T
    return root
