"""Stage 2: an averaged perceptron reranks a recogniser's N-best lists, with structure scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import kaldialign
import numpy as np
from corpora import digit_strings
from hearing import align
from scipy.stats import binomtest, norm
from settings import Settings
from streams import joint_structure, stream_gaussians

from clairvoix.config import StructureConfig
from clairvoix.data.audio import read_audio
from clairvoix.data.tables import markdown_table
from clairvoix.data.utterance import Utterance
from clairvoix.lang.prompt import make_prompt
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.events import cepstra
from clairvoix.structure.loops import recognise
from clairvoix.workers import map_in_workers

_PRIOR_EDGES = 5  # The weight of all edges together in each pair of phones' own model.
_PLAIN_FEATURES = 2  # The recogniser's score and the number of words come before the structure's.


@dataclass(frozen=True)
class Edges:
    """The contrasts between the phones of one hypothesis."""

    phones: np.ndarray  # Two rows of class numbers, the lower one first.
    lengths: np.ndarray
    tokens: int


@dataclass(frozen=True)
class NBest:
    speaker: str
    words: int
    truth: Edges  # From the alignment with the prompt. Only training reads it.
    edges: list[Edges]
    plain_features: np.ndarray
    errors: np.ndarray


def measure_edges(
    frames: np.ndarray, phones: Sequence[tuple[str, slice]], classes: list[str]
) -> Edges:
    if len(phones) < 2:
        return Edges(np.empty((2, 0), int), np.empty(0), len(phones))
    structure = joint_structure(stream_gaussians(frames, [s for _, s in phones], [slice(None)]))
    numbers = np.array([classes.index(phone) for phone, _ in phones])
    known = ~np.isnan(structure.contrasts[0])
    pairs = np.sort(numbers[structure.pairs[:, known]], axis=0)
    return Edges(pairs, structure.contrasts[0, known], len(phones))


def decode(experiment: Experiment[Settings], utterance: Utterance) -> NBest:
    model, settings, digits = experiment.model, experiment.settings, experiment.settings.digits
    result, log_mel = align(read_audio(utterance).samples, utterance, model)
    vocabulary = make_prompt(digits, model.lexicon)
    found = recognise(log_mel, vocabulary, model.aligner, model.language, settings.word_penalty)
    best = list(islice(found, settings.hypotheses))
    said = [digits.split().index(word) for word in (utterance.text or "").split()]
    frames, classes = cepstra(log_mel, StructureConfig.cepstra), model.language.phones
    aligned = [(phone.phone, phone.frames) for word in result.reading.kept for phone in word.phones]
    return NBest(
        utterance.speaker,
        len(said),
        measure_edges(frames, aligned, classes),
        [measure_edges(frames, each.phones, classes) for each in best],
        np.array([[each.score, len(each.words)] for each in best]),
        np.array([kaldialign.edit_distance(said, each.words)["total"] for each in best]),
    )


class EdgeModel:
    """A Gaussian for the contrast of each pair of phones."""

    def __init__(self, lists: Sequence[NBest], phones: int) -> None:
        pairs = tuple(np.hstack([each.truth.phones for each in lists]))
        lengths = np.concatenate([each.truth.lengths for each in lists])
        self.overall = lengths.mean(), lengths.std()
        moments = np.empty((3, phones, phones))
        for order, moment in enumerate(moments):
            moment[:] = _PRIOR_EDGES * np.mean(lengths**order)
            np.add.at(moment, pairs, lengths**order)
        self.means = moments[1] / moments[0]
        self.spreads = np.sqrt(moments[2] / moments[0] - self.means**2)

    def features(self, candidates: NBest) -> np.ndarray:
        """After the plain ones: how well all edges fit, then those of each phone."""
        rows = []
        for edges in candidates.edges:
            pairs = tuple(edges.phones)
            fits = norm.logpdf(edges.lengths, self.means[pairs], self.spreads[pairs])
            fits = (fits - norm.logpdf(edges.lengths, *self.overall)) / edges.tokens
            by_phone = np.bincount(edges.phones.ravel(), np.tile(fits, 2), len(self.means))
            rows.append([by_phone.sum(), *by_phone])
        return np.hstack([candidates.plain_features, rows])


def train_perceptron(
    features: Sequence[np.ndarray], errors: Sequence[np.ndarray], settings: Settings
) -> np.ndarray:
    """The mean of the weights over all steps. They start from the recogniser's own order."""
    spreads = np.concatenate([own - own.mean(axis=0) for own in features]).std(axis=0)
    # A phone's own score counts for less than the sum that it is part of.
    spreads[_PLAIN_FEATURES + 1 :] = spreads[_PLAIN_FEATURES:].max(initial=0)
    rates = 0.1 / spreads.clip(min=1e-6) ** 2
    weights = np.eye(len(spreads))[0] / spreads[0]
    rng, steps = np.random.default_rng(settings.seed), []
    for _ in range(settings.perceptron_epochs):
        for number in rng.permutation(len(features)):
            own, wrong = features[number], errors[number]
            chosen = np.argmax(own @ weights)
            if wrong[chosen] > wrong.min():
                weights = weights + rates * (own[wrong.argmin()] - own[chosen])
            steps.append(weights)
    return np.mean(steps, axis=0)


def count_errors(
    training: Sequence[NBest], test: Sequence[NBest], phones: int, settings: Settings
) -> dict[str, np.ndarray]:
    """For each system, the word errors in each test string."""
    # A training list is scored as a test list will be: by a model that never heard its speaker.
    others = {
        speaker: EdgeModel([each for each in training if each.speaker != speaker], phones)
        for speaker in {each.speaker for each in training}
    }
    seen = [others[each.speaker].features(each) for each in training]
    unseen = list(map(EdgeModel(training, phones).features, test))
    choices = {"recogniser": [0] * len(test)}
    for name, size in (("perceptron", _PLAIN_FEATURES), ("perceptron with structure", None)):
        own = [features[:, :size] for features in seen]
        weights = train_perceptron(own, [each.errors for each in training], settings)
        choices[name] = [int(np.argmax(features[:, :size] @ weights)) for features in unseen]
    choices["best of each list"] = [int(each.errors.argmin()) for each in test]
    return {
        name: np.array([each.errors[n] for each, n in zip(test, chosen, strict=True)])
        for name, chosen in choices.items()
    }


def rerank_digits(experiment: Experiment[Settings]) -> list[str]:
    settings, job = experiment.settings, partial(decode, experiment)
    training, test = (
        list(map_in_workers(job, digit_strings(experiment, part), experiment.nj))
        for part in ("train", "test")
    )
    errors = count_errors(training, test, len(experiment.model.language.phones), settings)
    words = sum(each.words for each in test)
    rows = [[name, own.sum(), f"{own.sum() / words:.1%}"] for name, own in errors.items()]
    gains = errors["perceptron"] - errors["perceptron with structure"]
    better, worse = int((gains > 0).sum()), int((gains < 0).sum())
    chance = binomtest(better, better + worse).pvalue if better + worse else 1.0
    return [
        "## Reranking digit strings",
        f"The {settings.hypotheses} best distinct word sequences for each of {len(test)} strings "
        f"({words} words) in speechocean762's test set.",
        markdown_table(["System", "Word errors", "Rate"], rows),
        f"Structure scores make {better} strings better and {worse} worse "
        f"(sign test, p = {chance:.2f}).",
    ]


if __name__ == "__main__":
    run_stage(Settings, rerank_digits)
