from collections import Counter

import numpy as np
import pytest
from helpers import read_rows

from clairvoix.classifier.evidence import PhoneMedians
from clairvoix.config import AnpsConfig, NcdConfig
from clairvoix.interpret.anps import Reference, score_anps
from clairvoix.interpret.ncd import Detectors, find_detectors, neuron_scales
from clairvoix.lang.language import load_language

FRENCH = load_language("fr")


@pytest.mark.parametrize(
    ("threshold", "counts"),
    [(NcdConfig().threshold, (208, 367, 222, 391)), (0.25, (153, 284, 159, 297))],
)
def test_the_thesis_medians_give_the_thesis_counts(thesis_data, threshold, counts):
    rows = read_rows(thesis_data / "bref_detectors.csv")
    medians = np.array([[float(row[phone]) for row in rows] for phone in FRENCH.classes])
    found = Counter(
        (feature.kind, rows[neuron]["layer"])
        for feature in find_detectors(medians, FRENCH, threshold)
        for neuron in feature.neurons
    )
    assert (
        tuple(found[kind, layer] for kind in ("vowel", "consonant") for layer in ("FC2", "FC3"))
        == counts
    )


def test_a_neuron_detects_its_strongest_feature_among_vowels_and_among_consonants():
    def neuron(phones, strength):
        return [strength * (phone in phones.split()) for phone in FRENCH.classes]

    neurons = [
        neuron("an on un mm nn gn", 0.9),
        neuron("pp tt kk ff ss ch", 0.3),
        neuron("an on un", 0.2),
    ]
    detectors = find_detectors(np.array(neurons).T, FRENCH, 0.225)
    assert len(detectors) == 22
    assert {feature.name: feature.neurons for feature in detectors if feature.neurons} == {
        "vowel [+nasal]": [0],
        "consonant [+nasal]": [0],
        "consonant [-voiced]": [1],
    }


def test_one_outlying_frame_does_not_set_a_neurons_scale():
    activations = np.column_stack([[*[1.0] * 999, 50.0], np.zeros(1000)])
    assert neuron_scales(activations, 99).tolist() == [1, np.inf]
    assert neuron_scales(activations, 100)[0] == 50


REFERENCE = Reference(
    medians=np.array([[2.0, 8.0], [2.0, 4.0], [1.0, 1.0]]),
    scales=np.array([2.0, 8.0]),
    detectors=[
        Detectors("vowel", "+a", [0, 1], [0, 1]),
        Detectors("consonant", "+b", [2], [0]),
        Detectors("consonant", "-b", [0], []),
    ],
)


def anps(medians, tokens):
    return score_anps(PhoneMedians(np.array(medians), np.array(tokens)), REFERENCE, AnpsConfig())


def test_anps_is_the_ratio_to_the_reference_capped_at_one():
    scores = anps([[1.0, 4.0], [2.0, 0.0], [3.0, 0.0]], [9, 9, 9])
    assert scores.local["vowel [+a]"].value == pytest.approx(
        (0.5 + 0.5 + 1 + 0) / (1 + 1 + 1 + 0.5)
    )
    assert scores.consonants == 1
    assert scores.overall == pytest.approx((2 / 3.5 + 1) / 2)


def test_what_cannot_be_measured_is_missing_and_leaves_the_means():
    scores = anps([[1.0, 4.0], [np.nan, np.nan], [1.0, 1.0]], [9, 0, 2])
    assert (scores.overall, scores.consonants) == (0.5, None)
    assert "only 2" in scores.local["consonant [+b]"].reason
    assert "no neuron" in scores.local["consonant [-b]"].reason


def test_one_feature_does_not_stand_for_all():
    unheard = [Detectors("vowel", f"+{name}", [1], [0]) for name in "cdefg"]
    reference = Reference(REFERENCE.medians, REFERENCE.scales, [REFERENCE.detectors[1], *unheard])
    scores = score_anps(
        PhoneMedians(REFERENCE.medians, np.array([0, 0, 9])), reference, AnpsConfig()
    )
    assert (scores.local["consonant [+b]"].value, scores.overall) == (1, None)
