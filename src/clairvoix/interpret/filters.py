"""The inputs that excite each of the CNN's convolution filters most."""

import numpy as np
import torch

from clairvoix.classifier.cnn import PhoneCnn
from clairvoix.interpret.concepts import layer_outputs

_LAYERS = ("conv1", "conv2")
_TOP, _BATCH = 5, 128


def strongest_maps(cnn: PhoneCnn, windows: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Per layer and filter: the numbers of the five windows whose maps sum highest, and the maps.

    `windows` is windows by 11 frames by values.
    """

    def maps(batch: torch.Tensor) -> dict[str, torch.Tensor]:
        starts = torch.zeros(len(batch), 1, dtype=torch.long, device=batch.device)
        outputs = layer_outputs(cnn, _LAYERS, (batch, starts))
        return {name: own.relu_() for name, own in outputs.items()}

    inputs = torch.from_numpy(windows).to(cnn.conv1.weight)
    sums = [{k: v.sum(dim=(2, 3)) for k, v in maps(own).items()} for own in inputs.split(_BATCH)]
    found = {}
    for name in _LAYERS:
        top = torch.cat([own[name] for own in sums]).topk(min(_TOP, len(inputs)), dim=0).indices.T
        strongest = [maps(inputs[own])[name][:, number] for number, own in enumerate(top)]
        found[name] = top.numpy(), torch.stack(strongest).numpy()
    return found
