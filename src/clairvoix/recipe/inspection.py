"""Stage 8's tables and figures: what the classifier's neurons and filters respond to."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from clairvoix.classifier.cnn import PhoneCnn
from clairvoix.classifier.measures import class_medians, phone_labels
from clairvoix.classifier.network import DETECTOR_LAYERS, LAYERS, UNITS
from clairvoix.classifier.reference import FrameResponses, choose_reference
from clairvoix.data.files import read_arrays, write_bytes
from clairvoix.features.stream import UNLABELLED
from clairvoix.interpret.ablation import accuracy_drops, judge_ablation
from clairvoix.interpret.anps import Reference
from clairvoix.interpret.filters import strongest_maps
from clairvoix.interpret.maps import embed_neurons, representation_vectors
from clairvoix.interpret.ncd import Detectors, find_detectors, neuron_scales
from clairvoix.interpret.selectivity import class_selectivity
from clairvoix.recipe import layout
from clairvoix.recipe.work import Work
from clairvoix.study.plots import neurons
from clairvoix.study.plots.canvas import Drawing, render

_SAMPLE_FRAMES = 400  # Per class, for ablation, histograms and jitter plots.
_FILTER_SHARDS, _FILTER_FRAMES = 3, 3000


def inspect_neurons(work: Work, responses: FrameResponses, reference: Reference) -> None:
    language, config = work.model.language, work.config.ncd
    # FC1's detectors serve no score. They are counted to show in which layer the features emerge.
    first = responses.activations[:, :UNITS]
    first_medians = class_medians(first, responses.classes, len(language.classes))
    scales = np.hstack([neuron_scales(first, config.scale_percentile), reference.scales])
    medians = _by_layer(np.hstack([first_medians, reference.medians]) / scales)
    layers = {
        name: find_detectors(own, language, config.threshold) for name, own in medians.items()
    }
    counts = [
        {"feature": feature.name} | {name: len(own[n].neurons) for name, own in layers.items()}
        for n, feature in enumerate(reference.detectors)
    ]
    work.write_table(layout.DETECTOR_COUNTS, counts)
    _draw(work, "counts", partial(neurons.counts_per_layer, layers))

    chosen = _sample(responses.classes, work.config.seed)
    classes, activations = responses.classes[chosen], responses.activations[chosen]
    scaled = _by_layer(activations / scales)
    examples = list(_jitter_examples(layers, medians, scaled))
    _draw(work, "jitter", partial(neurons.jitter, examples, classes, language))
    places = {
        name: embed_neurons(representation_vectors(own, classes), work.config.seed)
        for name, own in scaled.items()
    }
    _draw(work, "maps", partial(neurons.neuron_maps, places, layers))
    _selectivity(work, responses)
    _ablation(work, _by_layer(activations)["FC2"], classes, reference.detectors)
    if isinstance(work.model.classifier, PhoneCnn):
        _filters(work, work.model.classifier)


def _by_layer(columns: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(LAYERS, np.split(columns, len(LAYERS), axis=-1), strict=True))


def _draw(work: Work, name: str, drawing: Drawing) -> None:
    if png := render(drawing, work.model.notice):
        write_bytes(work.root / layout.NCD_FIGURES[name], png)


def _sample(classes: np.ndarray, seed: int) -> np.ndarray:
    order = np.random.default_rng(seed).permutation(len(classes))
    return np.concatenate([order[classes[order] == k][:_SAMPLE_FRAMES] for k in np.unique(classes)])


def _jitter_examples(
    layers: dict[str, list[Detectors]],
    medians: dict[str, np.ndarray],
    scaled: dict[str, np.ndarray],
) -> Iterator[tuple[str, Detectors, np.ndarray]]:
    """Per layer and kind of phone: the commonest feature's most active detector."""
    for layer in DETECTOR_LAYERS:
        for kind in ("vowel", "consonant"):
            if found := [own for own in layers[layer] if own.kind == kind and own.neurons]:
                feature = max(found, key=lambda own: len(own.neurons))
                responses = np.nanmean(medians[layer][np.ix_(feature.classes, feature.neurons)], 0)
                neuron = feature.neurons[responses.argmax()]
                yield f"{layer} neuron {neuron}", feature, scaled[layer][:, neuron]


def _selectivity(work: Work, responses: FrameResponses) -> None:
    count = len(work.model.language.classes)
    indices = _by_layer(class_selectivity(responses.activations, responses.classes, count))
    rows = [
        {"layer": layer, "neuron": neuron, "index": None if np.isnan(index) else index}
        for layer, own in indices.items()
        for neuron, index in enumerate(own.tolist())
    ]
    work.write_table(layout.SELECTIVITY, rows)
    _draw(work, "selectivity", partial(neurons.selectivity_boxes, indices))


def _ablation(work: Work, fc2: np.ndarray, classes: np.ndarray, detectors: list[Detectors]) -> None:
    language = work.model.language
    drops = accuracy_drops(work.model.classifier, fc2, classes, detectors, language)
    rows = [
        {"feature": feature.name, "detectors": len(feature.neurons)}
        | vars(judge_ablation(feature, own, language))
        | {
            f"drop for {phone}": None if np.isnan(drop) else drop
            for phone, drop in zip(language.classes, own.tolist(), strict=True)
        }
        for feature, own in zip(detectors, drops, strict=True)
    ]
    work.write_table(layout.ABLATION, rows)
    _draw(work, "ablation", partial(neurons.ablation_map, detectors, drops, language))


def _filters(work: Work, cnn: PhoneCnn) -> None:
    windows, contexts = zip(*_reference_windows(work, cnn), strict=True)
    found = strongest_maps(cnn, np.array(windows))
    rows = [
        {"layer": layer, "filter": number, "rank": rank} | contexts[window]
        for layer, (strongest, _) in found.items()
        for number, own in enumerate(strongest)
        for rank, window in enumerate(own, 1)
    ]
    work.write_table(layout.FILTERS, rows)
    _draw(work, "filters", partial(neurons.convolution_maps, {k: v[1] for k, v in found.items()}))


def _reference_windows(work: Work, cnn: PhoneCnn) -> Iterator[tuple[np.ndarray, dict[str, object]]]:
    """Inputs drawn from a few shards as the reference set is, each with where it comes from."""
    language, used = work.model.language, 0
    for shard in work.shards("reference"):
        readings = {r.utterance.id: r.reading for r in work.judged(shard) if r.status == "accepted"}
        features = read_arrays(work.classifier_inputs(shard))
        count = _FILTER_FRAMES // _FILTER_SHARDS
        for name, frames in choose_reference(readings, language, count, work.config.seed).items():
            rows, labels = cnn.rows(features[name]), phone_labels(readings[name], language)
            for frame in frames.tolist():
                ends = labels.take([frame - cnn.context, frame, frame + cnn.context], mode="clip")
                phones = ["" if own == UNLABELLED else language.phones[own] for own in ends]
                context = dict(zip(("first_phone", "phone", "last_phone"), phones, strict=True))
                window = rows[frame : frame + 2 * cnn.context + 1].copy()
                yield window, {"recording": name, "frame": frame, **context}
        if (used := used + bool(readings)) == _FILTER_SHARDS:
            return
