from collections import Counter

import numpy as np
import pytest
from helpers import read_rows

from clairvoix.classifier.listener import Sample, SittingEvidence
from clairvoix.classifier.measures import class_medians
from clairvoix.config import AnpsConfig, NcdConfig
from clairvoix.data.utterance import Sitting
from clairvoix.interpret.anps import Reference, score_anps
from clairvoix.interpret.healthy import HealthyRanges, healthy_ranges
from clairvoix.interpret.ncd import Detectors, find_detectors, neuron_scales
from clairvoix.lang.language import load_language
from clairvoix.speakers import SpeakerResult, follow_up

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


def scored(activations, classes, words, reference=REFERENCE):
    medians = class_medians(activations, classes, 3)
    tokens = np.array([len(set(words[classes == number])) for number in range(3)])
    evidence = SittingEvidence(medians, tokens, np.empty(0), Sample(activations, classes, words))
    return score_anps(evidence, reference, AnpsConfig())


def anps(medians, tokens, reference=REFERENCE):
    """Of a speaker whose every token is one frame, at its class's median."""
    classes = np.repeat(range(3), tokens)
    activations = np.array(medians)[classes][:, reference.neurons]
    return scored(activations, classes, np.arange(len(classes)), reference)


def reading(level, rng, words=60):
    """A speaker at `level` times the reference, whose words vary by a fifth."""
    numbers = np.repeat(np.arange(words), 8)
    variation = rng.normal(1, 0.2, (words, 1))[numbers] + rng.normal(0, 0.05, (len(numbers), 2))
    return scored(level * REFERENCE.medians[numbers % 3] * variation, numbers % 3, numbers)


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
    scores = anps(REFERENCE.medians, [0, 0, 9], reference)
    assert (scores.local["consonant [+b]"].value, scores.overall) == (1, None)


def test_intervals_cover_the_true_score_nine_times_in_ten():
    rng = np.random.default_rng(0)
    readings = [reading(0.7, rng) for _ in range(200)]
    for name in ("global", "vowel [+a]"):
        covered = [own.intervals[name][0] <= 0.7 <= own.intervals[name][1] for own in readings]
        assert np.mean(covered) == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize(("words", "has_interval"), [(1, False), (2, False), (3, True)])
def test_a_word_or_two_give_no_interval_and_so_no_alarm(words, has_interval):
    classes, rng = np.repeat([0, 1], 6), np.random.default_rng(0)
    activations = 0.5 * REFERENCE.medians[classes] * rng.normal(1, 0.1, (12, 2))
    sample = Sample(activations, classes, np.arange(12) % words)
    evidence = SittingEvidence(
        class_medians(activations, classes, 3), np.array([6, 6, 0]), 0, sample
    )
    found = score_anps(evidence, REFERENCE, AnpsConfig())
    assert found.overall == pytest.approx(0.5, abs=0.05)
    assert bool(found.interval) == bool(found.local["vowel [+a]"].interval) == has_interval
    healthy = HealthyRanges("controls", 9, {"global": (0.9, 1.0), "vowel [+a]": (0.9, 1.0)})
    assert len(healthy.below(found)) == 2 * has_interval


def test_each_layer_has_its_own_score():
    reference = Reference(
        np.ones((3, 1025)), np.ones(1025), [Detectors("vowel", "+a", [0], [0, 1024])]
    )
    found = scored(np.tile([0.2, 0.6], (9, 1)), np.zeros(9, int), np.arange(9), reference)
    values = found.overall, found.layers["FC2"]["global"], found.layers["FC3"]["vowel [+a]"]
    assert values == pytest.approx((0.4, 0.2, 0.6))


def test_only_a_score_that_is_clearly_below_the_healthy_range_is_named():
    rng = np.random.default_rng(0)
    healthy = healthy_ranges("controls", [(str(n), reading(0.9, rng)) for n in range(12)])
    alarms = sum(len(healthy.below(reading(0.9, rng, words=18))) for _ in range(100))
    assert alarms <= 0.05 * 300  # Of three scores each, from readings a third as long.
    assert set(healthy.below(reading(0.5, rng))) == {"global", "vowel [+a]", "consonant [+b]"}


def test_follow_up_marks_only_real_changes_and_orders_sessions_by_number():
    rng = np.random.default_rng(0)
    sittings = [
        SpeakerResult(Sitting("s", str(session)), 1, 1, 30.0, None, None, reading(level, rng))
        for session, level in enumerate([0.8] * 60 + [0.5], 1)
    ]
    changes = list(follow_up(sittings[::-1]))
    assert [change.marked for change in changes if change.before.session == "60"] == [True] * 3
    assert np.mean([change.marked for change in changes if change.before.session != "60"]) <= 0.05
