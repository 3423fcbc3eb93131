"""Stages 8 and 9: the detectors, and each speaker's ANPS."""

from clairvoix.classifier.cnn import DETECTOR_LAYERS, UNITS
from clairvoix.classifier.evidence import class_medians
from clairvoix.data.files import read_arrays, write_jsonl
from clairvoix.interpret.anps import Reference
from clairvoix.interpret.ncd import find_detectors, neuron_scales
from clairvoix.model import write_reference
from clairvoix.pipeline import score_speaker
from clairvoix.recipe.classification import reference_responses, sittings, stored_evidence
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work


def detect(work: Work) -> None:
    language, config = work.model.language, work.config.ncd
    responses, _ = reference_responses(work)
    medians = class_medians(responses.activations, responses.classes, len(language.classes))
    scales = neuron_scales(responses.activations, config.scale_percentile)
    scaled = medians / scales
    detectors = find_detectors(scaled, language, config.threshold)
    write_reference(work.model_folder, Reference(medians, scales, detectors))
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
    work.write_table("exp/ncd/detectors.csv", rows)
    missing = ", ".join(feature.name for feature in detectors if not feature.neurons) or "none"
    tell(f"{len(rows)} detectors{work.synthetic_mark}; features without any: {missing}")


def score_features(work: Work) -> None:
    """A line per sitting: its result from the accepted recordings, then from all of them."""
    for shard in work.shards("rated"):
        arrays = read_arrays(work.file("evidence", shard))
        pairs = [
            [
                score_speaker(sitting, stored_evidence(arrays, subset, number), work.model)
                for subset in ("accepted", "all")
            ]
            for number, sitting in enumerate(sittings(work.judged(shard)))
        ]
        write_jsonl(work.file("anps", shard), pairs)
