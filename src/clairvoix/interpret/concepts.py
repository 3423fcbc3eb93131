"""NCD for any network: the neurons that tell apart two sets of labels."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from clairvoix.classifier.measures import class_medians
from clairvoix.config import NcdConfig
from clairvoix.errors import UserError, unknown
from clairvoix.interpret.ncd import assign_concepts, neuron_scales


@dataclass(frozen=True)
class ConceptDetector:
    layer: str
    neuron: int
    concept: str  # With its sign, as in "+nasal".
    contrast: float


def detect_concepts(
    module: nn.Module,
    layers: Sequence[str],
    batches: Iterable[tuple[Any, Any]],
    concepts: Mapping[str, tuple[Collection[Hashable], Collection[Hashable]]],
    threshold: float = NcdConfig.threshold,
    scale_percentile: float = NcdConfig.scale_percentile,
) -> list[ConceptDetector]:
    """The neurons of `layers` that detect a concept, each with its strongest one.

    `layers` are names from `module.named_modules()`; name the ones that follow a nonlinearity.
    A batch is the module's input (a tuple or a mapping is unpacked) and its labels. A layer's
    output has the labels' axes, then its neurons; any further axes are averaged.
    `concepts` gives, for each name, the labels that have the concept and those that lack it.
    """
    labels: list[Hashable] = []
    seen: dict[str, list[np.ndarray]] = {name: [] for name in layers}
    for inputs, given in batches:
        own = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=object)
        labels += own.ravel().tolist()
        for name, output in layer_outputs(module, layers, inputs).items():
            if output.ndim <= own.ndim or output.shape[: own.ndim] != own.shape:
                shapes = f"{tuple(output.shape)}, for labels of shape {own.shape}"
                raise UserError(f"the output of {name} has the shape {shapes}")
            seen[name].append(output.reshape(own.size, output.shape[own.ndim], -1).mean(2).numpy())
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    table = {name: _numbered(name, sides, numbers) for name, sides in concepts.items()}
    classes, found = np.array([numbers[label] for label in labels]), []
    for name, parts in seen.items() if table else ():
        activations = np.concatenate(parts)
        if not np.isfinite(activations).all():
            raise UserError(f"the output of {name} is not all finite")
        medians = class_medians(activations, classes, len(numbers))
        scaled = medians / neuron_scales(activations, scale_percentile)
        for concept, contrasts in assign_concepts(scaled, table, threshold).items():
            found += [ConceptDetector(name, n, concept, own) for n, own in contrasts.items()]
    return found


def layer_outputs(module: nn.Module, layers: Sequence[str], inputs: Any) -> dict[str, torch.Tensor]:
    """From one pass in evaluation mode. The module is left as it was."""
    named, outputs = dict(module.named_modules()), {}
    for name in sorted(set(layers) - named.keys()):
        raise unknown("layer", name, named)

    def keep(name: str, _layer: nn.Module, _inputs: object, output: Any) -> None:
        if name in outputs:
            raise UserError(f"the layer {name} runs more than once in a pass; name another")
        first = output[0] if isinstance(output, tuple) else output
        outputs[name] = first.to("cpu", torch.float32, copy=True)  # The next may work in place.

    modes = {layer: layer.training for layer in named.values()}
    hooks = [named[name].register_forward_hook(partial(keep, name)) for name in set(layers)]
    try:
        with torch.no_grad():
            if isinstance(inputs, Mapping):
                module.eval()(**inputs)
            else:
                module.eval()(*(inputs if isinstance(inputs, tuple | list) else [inputs]))
    finally:
        for hook in hooks:
            hook.remove()
        for layer, training in modes.items():
            layer.training = training
    for name in sorted(set(layers) - outputs.keys()):
        raise UserError(f"the layer {name} did not run")
    return outputs


def _numbered(
    name: str,
    sides: tuple[Collection[Hashable], Collection[Hashable]],
    numbers: dict[Hashable, int],
) -> tuple[list[int], list[int]]:
    plus, minus = ([n for label, n in numbers.items() if label in set(side)] for side in sides)
    if not plus or not minus or set(plus) & set(minus):
        raise UserError(f"the concept {name} needs examples of two sides with no label in common")
    return plus, minus
