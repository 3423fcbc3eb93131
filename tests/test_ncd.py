"""NCD on other networks, and the further analyses of ours, on planted or hand-made cases."""

import copy

import numpy as np
import pytest
import torch
from torch import nn

import clairvoix
from clairvoix.classifier.cnn import PhoneCnn
from clairvoix.classifier.encoder import EncoderHead
from clairvoix.classifier.network import UNITS
from clairvoix.config import ClassifierConfig
from clairvoix.interpret.ablation import Ablation, accuracy_drops, judge_ablation
from clairvoix.interpret.filters import strongest_maps
from clairvoix.interpret.maps import representation_vectors
from clairvoix.interpret.ncd import Detectors
from clairvoix.interpret.selectivity import class_selectivity
from clairvoix.lang.language import load_language

FRENCH = load_language("fr")
ANIMALS = ["cat", "dog", "hen", "owl"]
CONCEPTS = {"bird": (["hen", "owl"], ["cat", "dog"]), "nocturnal": (["cat", "owl"], ["dog", "hen"])}


def planted():
    """Its neurons fire for birds, for mammals, for night animals, for all, and for none."""
    module = nn.Sequential(nn.Linear(4, 5, bias=False), nn.Dropout(0.9), nn.ReLU())
    weights = [[0, 0, 7, 7], [1, 1, 0, 0], [2, 0, 0, 1], [3, 3, 3, 3], [-1, -1, -1, -1]]
    module[0].weight.data = torch.tensor(weights, dtype=torch.float32)
    return module


def summary(detectors):
    return {own.neuron: (own.layer, own.concept, round(own.contrast, 3)) for own in detectors}


PLANTED = {0: ("2", "+bird", 1), 1: ("2", "-bird", 1), 2: ("2", "+nocturnal", 0.75)}


def test_planted_neurons_are_found_and_the_module_is_left_as_it_was():
    module = planted()
    batches = ((torch.eye(4), ANIMALS) for _ in range(3))
    assert summary(clairvoix.detect_concepts(module, ["2"], batches, CONCEPTS)) == PLANTED
    assert module[1].training and not module[2]._forward_hooks


def test_labels_may_be_numbers_given_per_frame():
    batch = torch.eye(4).repeat(2, 1, 1), torch.arange(4).repeat(2, 1)
    concepts = {"bird": ({2, 3}, {0, 1}), "nocturnal": ({0, 3}, {1, 2})}
    assert summary(clairvoix.detect_concepts(planted(), ["2"], [batch], concepts)) == PLANTED


def test_a_convolutions_channels_are_its_neurons():
    module = nn.Sequential(nn.Conv1d(4, 5, 1, bias=False), nn.Identity(), nn.ReLU())
    module[0].weight.data = planted()[0].weight.data[..., None]
    batches = [(torch.eye(4)[..., None].repeat(1, 1, 6), ANIMALS)] * 3
    assert summary(clairvoix.detect_concepts(module, ["2"], batches, CONCEPTS)) == PLANTED


@pytest.mark.parametrize(
    ("layer", "labels", "message"),
    [
        ("relu", ANIMALS, "relu"),
        ("2", ["cat", "dog", "cat", "dog"], "the concept bird needs examples"),
        ("2", ANIMALS[:3], "for labels of shape"),
    ],
)
def test_what_cannot_be_measured_is_an_error(layer, labels, message):
    with pytest.raises(clairvoix.UserError, match=message):
        clairvoix.detect_concepts(planted(), [layer], [(torch.eye(4), labels)], CONCEPTS)


def test_selectivity_is_the_thesiss_example():
    classes = np.arange(31).repeat(100)
    activations = np.zeros((len(classes), 4), np.float16)
    activations[classes == 3, 0] = 1
    activations[(classes < 6) & (np.arange(len(classes)) % 100 < 17), 1] = 1  # Six stops: 0.83.
    activations[:99, 2] = 1  # Too few strong frames. The last neuron is dead.
    assert class_selectivity(activations, classes, 31) == pytest.approx(
        [1, 25 / 30, np.nan, np.nan], nan_ok=True
    )


def test_a_representation_vector_is_a_histogram_per_class():
    scaled, classes = np.random.default_rng(0).uniform(0, 1.2, (90, 3)), np.arange(90) % 2
    known = [np.histogram(scaled[k::2, 1].clip(0, 1), 20, (0, 1))[0] / 45 for k in (0, 1)]
    assert representation_vectors(scaled, classes)[1] == pytest.approx(np.concatenate(known))


def test_ablation_equals_zeroing_the_neurons_in_the_whole_network():
    torch.manual_seed(0)
    head = EncoderHead(len(FRENCH.phones), 16).eval().requires_grad_(False)
    head.initialise()
    inputs = torch.randn(1, 600, 16), torch.arange(600)[None]
    neurons = list(range(0, 2 * UNITS, 5))
    ablated = copy.deepcopy(head)
    for neuron in neurons:
        (ablated.fc2, ablated.fc3)[neuron // UNITS].weight[neuron % UNITS] = 0
    before, after = (
        np.array(FRENCH.class_ids)[n(*inputs)["logits"].argmax(1)] for n in (head, ablated)
    )
    spoken = before >= 0
    detectors = [Detectors("vowel", "+low", [0], own) for own in (neurons, [])]
    fc2 = head(*inputs)["FC2"].numpy()
    drops = accuracy_drops(head, fc2[spoken], before[spoken], detectors, FRENCH)
    known = [np.mean(after[before == k] != k) if k in before else np.nan for k in range(30)]
    assert drops[0] == pytest.approx(known, nan_ok=True) and np.nanmean(known) > 0.1
    assert np.isnan(drops[1]).all()


@pytest.mark.parametrize(
    ("hurt", "verdict"),
    [
        ({"aa": 0.2, "pp": 0.9}, "yes"),
        ({"aa": 0.02, "ii": 0.4}, "no"),
        ({"aa": 0.002}, "too small to tell"),
    ],
)
def test_an_ablation_is_judged_among_the_phones_of_its_kind(hurt, verdict):
    feature = Detectors("vowel", "+low", [FRENCH.classes.index(p) for p in ("aa", "an")], [1])
    drops = np.array([hurt.get(phone, 0) for phone in FRENCH.classes])
    known = Ablation(hurt["aa"] / 2, hurt.get("ii", 0) / 8, max(hurt, key=hurt.get), verdict)
    assert judge_ablation(feature, drops, FRENCH) == known
    assert judge_ablation(feature, drops * np.nan, FRENCH) == Ablation()


def test_a_filters_strongest_maps_come_from_the_windows_that_excite_it():
    cnn = PhoneCnn(5, ClassifierConfig())
    cnn.initialise()
    cnn.conv1.weight.data[:2] = torch.tensor([1.0, -1.0])[:, None, None, None]
    levels = np.random.default_rng(0).permutation(np.arange(-70, 70, dtype=np.float32))
    windows, maps = strongest_maps(cnn, levels[:, None, None] * np.ones((11, 120)))["conv1"]
    assert levels[windows[:2]].tolist() == [[69, 68, 67, 66, 65], [-70, -69, -68, -67, -66]]
    assert maps.shape == (32, 5, 9, 116) and (maps[1, 0] == 70 * 15).all()
