"""Figures of the classifier's neurons and filters."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from clairvoix.interpret.ncd import Detectors
from clairvoix.lang.language import Language
from clairvoix.study.plots.canvas import COLOURS, GREY, boxes, colour_bar, heat_map, panels, style

_FILTERS_ACROSS = 4


def counts_per_layer(layers: Mapping[str, Sequence[Detectors]]) -> Figure:
    figure, (line,) = panels("Detectors of each feature", 1, len(layers), (3.4, 4.5), sharex=True)
    for axes, (layer, detectors) in zip(line, layers.items(), strict=True):
        counts = [len(own.neurons) for own in detectors]
        axes.barh(range(len(counts)), counts, color=COLOURS[0])
        names = [own.name for own in detectors] if axes is line[0] else []
        axes.set_yticks(range(len(names)), names, fontsize=8)
        axes.set(title=f"{layer}: {sum(counts)}", xlabel="neurons", ylim=(len(counts) - 0.5, -0.5))
    return figure


def jitter(
    neurons: Sequence[tuple[str, Detectors, np.ndarray]], classes: np.ndarray, language: Language
) -> Figure:
    """For each neuron: its name, the feature that it detects, and its activation on each frame."""
    title = "Scaled activations, a point per frame; the feature's own phones are blue"
    figure, grid = panels(title, len(neurons), 1, (11, 1.9), sharex=True)
    places = classes + np.random.default_rng(0).uniform(-0.3, 0.3, len(classes))
    for axes, (name, feature, activations) in zip(grid.flat, neurons, strict=True):
        own = np.isin(classes, feature.classes)
        for chosen, colour in ((~own, "#777777"), (own, COLOURS[0])):
            axes.plot(places[chosen], activations[chosen], ".", color=colour, ms=1.5, alpha=0.5)
        axes.set_title(f"{name}: {feature.name}")
    grid[-1, 0].set_xticks(range(len(language.classes)), language.classes, fontsize=8)
    return figure


def neuron_maps(
    places: Mapping[str, np.ndarray], layers: Mapping[str, Sequence[Detectors]]
) -> Figure:
    """A row of maps for vowels and one for consonants. Opposite signs share a colour and shape."""
    kinds = list(dict.fromkeys(own.kind for own in next(iter(layers.values()))))
    title = "t-SNE of each neuron's histograms; a grey neuron detects no feature of the row's kind"
    figure, grid = panels(title, len(kinds), len(layers), (4.4, 4))
    for line, kind in zip(grid, kinds, strict=True):
        for axes, (layer, detectors) in zip(line, layers.items(), strict=True):
            axes.plot(*places[layer].T, ".", color=GREY, ms=2)
            for number, own in enumerate(d for d in detectors if d.kind == kind):
                look = style(number // 2) | {"fillstyle": "none" if number % 2 else "full"}
                axes.plot(*places[layer][own.neurons].T, ls="", ms=4, label=own.name, **look)
            axes.set(title=layer, xticks=[], yticks=[])
        line[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def selectivity_boxes(indices: Mapping[str, np.ndarray]) -> Figure:
    title = "Class selectivity of the neurons that respond strongly enough"
    figure, ((axes,),) = panels(title, 1, 1, (7.5, 4))
    kept = {layer: own[~np.isnan(own)].tolist() for layer, own in indices.items()}
    boxes(axes, {f"{name}\n{len(own)} of {len(indices[name])}": own for name, own in kept.items()})
    axes.set_ylabel("index (1: a single phone)")
    return figure


def ablation_map(detectors: Sequence[Detectors], drops: np.ndarray, language: Language) -> Figure:
    """`drops` is features by classes, and a dot marks a feature's own phones."""
    title = "Drop in frame accuracy without a feature's detectors; dots mark its own phones"
    figure, ((axes,),) = panels(title, 1, 1, (11, 5.5))
    reach = float(np.nanmax(abs(drops))) * 100 or 1.0
    image = heat_map(axes, 100 * drops, [own.name for own in detectors], "berlin", (-reach, reach))
    colour_bar(axes, image, "points (grey: not measured)")
    own = [(number, row) for row, feature in enumerate(detectors) for number in feature.classes]
    axes.plot(*np.transpose(own), "o", color="white", mec="black", mew=0.5, ms=4)
    axes.set_xticks(range(len(language.classes)), language.classes, fontsize=8)
    return figure


def convolution_maps(maps: Mapping[str, np.ndarray]) -> Figure:
    """Each layer's maps come as filters by ranks by frames by frequencies."""
    title = "Each filter's five strongest maps. Down: time. Across: bands, then their derivatives"
    heights = [len(own) for own in maps.values()]
    figure, grid = panels(title, len(maps), 1, (14, 5.5), height_ratios=heights)
    for axes, (layer, own) in zip(grid.flat, maps.items(), strict=True):
        scaled = own / np.maximum(own.max(axis=(1, 2, 3), keepdims=True), 1e-9)
        framed = np.pad(scaled, ((0, 0), (0, 0), (0, 1), (0, 2)), constant_values=np.nan)
        strips = [
            np.hstack([*ranks, np.full((len(ranks[0]), own.shape[3] // 3), np.nan)])
            for ranks in framed
        ]
        lines = [strips[n : n + _FILTERS_ACROSS] for n in range(0, len(strips), _FILTERS_ACROSS)]
        extent = (0, _FILTERS_ACROSS, len(lines), 0)
        axes.imshow(
            np.block(lines), "viridis", aspect="auto", extent=extent, interpolation="nearest"
        )
        for number in range(len(own)):
            row, column = divmod(number, _FILTERS_ACROSS)
            axes.text(column - 0.005, row + 0.5, str(number), ha="right", va="center", fontsize=8)
        axes.set_title(layer)
        axes.set_axis_off()
    return figure
