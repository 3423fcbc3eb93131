"""Stage 8: the neurons that detect each phonetic feature."""

from clairvoix import parts
from clairvoix.classifier.measures import class_medians
from clairvoix.classifier.network import DETECTOR_LAYERS, UNITS
from clairvoix.errors import UserError
from clairvoix.interpret.anps import Reference
from clairvoix.interpret.ncd import find_detectors, neuron_scales
from clairvoix.model import write_reference
from clairvoix.recipe import layout
from clairvoix.recipe.classification import reference_responses
from clairvoix.recipe.inheritance import inherit
from clairvoix.recipe.inspection import inspect_neurons
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work


def detect(work: Work) -> None:
    language, config = work.model.language, work.config.ncd
    if inherit(work.config, work.model_folder, parts.REFERENCE):
        inherit(work.config, work.model_folder, parts.DETECTORS)
        return
    responses, _ = reference_responses(work)
    activations = responses.activations[:, UNITS:]
    medians = class_medians(activations, responses.classes, len(language.classes))
    scales = neuron_scales(activations, config.scale_percentile)
    scaled = medians / scales
    detectors = find_detectors(scaled, language, config.threshold)
    rows = [
        {
            "layer": DETECTOR_LAYERS[neuron // UNITS],
            "neuron": neuron % UNITS,
            "feature": feature.name,
        }
        | dict(zip(language.classes, scaled[:, neuron].tolist(), strict=True))
        for feature in detectors
        for neuron in feature.neurons
    ]
    if not rows:
        raise UserError("no neuron detects any feature; train longer, or lower ncd.threshold")
    reference = Reference(medians, scales, detectors)
    write_reference(work.model_folder, reference)
    work.write_table(layout.DETECTOR_TABLE, rows)
    inspect_neurons(work, responses, reference)
    missing = ", ".join(feature.name for feature in detectors if not feature.neurons) or "none"
    tell(f"{len(rows)} detectors{work.synthetic_mark}; features without any: {missing}")
