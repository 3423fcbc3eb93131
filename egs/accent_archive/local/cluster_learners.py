"""Stage 2: real voices with patterns of replaced vowels, clustered. Also stores the reference."""

from functools import partial
from pathlib import Path

import numpy as np
from settings import Settings
from sklearn.metrics import adjusted_rand_score

from clairvoix.batches import align_recordings
from clairvoix.config import StructureConfig
from clairvoix.data.files import read_text, write_arrays, write_text
from clairvoix.data.tables import markdown_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError
from clairvoix.model import Model
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.clustering import make_tree
from clairvoix.structure.events import Statistics, add_statistics, cepstra, gather, phone_tokens
from clairvoix.structure.pages import dendrogram
from clairvoix.structure.proficiency import make_reference, reading_statistics
from clairvoix.structure.schemes import Scheme
from clairvoix.structure.structures import group_distances, substance_distances
from clairvoix.workers import map_in_workers

REFERENCE = "exp/reference.safetensors"
Tokens = dict[str, list[np.ndarray]]  # Each phone's, as cepstra.


def hear(model: Model, config: StructureConfig, folder: Path) -> tuple[Statistics, Tokens]:
    """One speaker of LibriSpeech."""
    utterances = [
        Utterance(name, str(path.with_name(f"{name}.flac")), folder.name, text)
        for path in sorted(folder.glob("*/*.trans.txt"))
        for name, text in (line.split(" ", 1) for line in read_text(path).splitlines())
    ]
    parts = []
    tokens: Tokens = {phone: [] for phone in model.language.classes}
    for result, signals in align_recordings(utterances, model, prosody=False):
        if result.status == "accepted" and signals:
            log_mel = signals.log_mel
            parts.append(reading_statistics(log_mel, result.reading, model.language, config))
            frames = cepstra(log_mel, config.cepstra)
            for event, span in phone_tokens(result.reading, model.language):
                tokens[model.language.classes[event]].append(frames[span])
    return add_statistics(parts), tokens


def simulate(
    tokens: Tokens, pattern: str, settings: Settings, rng: np.random.Generator
) -> Statistics:
    """Vowels that are said alike get different tokens, so their contrast is small but not 0."""
    vowels = settings.vowels.split()
    said = [settings.replacements[v] if v in pattern.split() else v for v in vowels]
    parts = []
    for sound in dict.fromkeys(said):
        events = [event for event, own in enumerate(said) if own == sound]
        drawn = rng.permutation(len(tokens[sound]))[: settings.tokens_per_vowel * len(events)]
        for turn, number in enumerate(drawn):
            token = (events[turn % len(events)], slice(None))
            parts.append(gather(tokens[sound][number], [token], len(vowels)))
    return add_statistics(parts)


def cluster_learners(experiment: Experiment[Settings]) -> list[str]:
    settings, model, config = experiment.settings, experiment.model, experiment.settings.structure
    part = experiment.given["librispeech"] / settings.reference_part
    folders = sorted(path for path in part.glob("*") if path.is_dir())
    if len(folders) < settings.learner_voices:
        raise UserError(f"{part} must hold {settings.learner_voices} speakers or more")
    heard = list(map_in_workers(partial(hear, model, config), folders, experiment.nj))
    write_arrays(experiment.work / REFERENCE, make_reference([own for own, _ in heard], config))

    scheme, rng = Scheme("vowels", model.language, config), np.random.default_rng(settings.seed)
    counts = {"voice": settings.learner_voices, "pattern": len(settings.patterns)}
    learners = np.array(list(np.ndindex(*counts.values())))
    gaussians = [
        scheme.gaussians(simulate(heard[voice][1], settings.patterns[pattern], settings, rng))
        for voice, pattern in learners
    ]
    structures = [scheme.structure(own) for own in gaussians]
    names = [f"voice {folders[voice].name}, pattern {pattern + 1}" for voice, pattern in learners]
    rows = []
    for measure, distances in (
        ("contrast", group_distances(structures, config)),
        ("substance", substance_distances(gaussians, config.min_share)),
    ):
        tree = make_tree(distances)
        drawing = dendrogram(tree, names, {}, "Simulated learners")
        write_text(experiment.work / f"learners/{measure}.svg", drawing)
        truths = learners[tree.members].T
        indices = [
            adjusted_rand_score(truth, list(tree.cut(count).values()))
            for truth, count in zip(truths, counts.values(), strict=True)
        ]
        rows.append([measure, len(tree.members), *(f"{index:.2f}" for index in indices)])
    return [
        "## Clusters of simulated learners",
        f"{counts['voice']} real LibriSpeech voices × {counts['pattern']} patterns of vowels "
        "replaced by the speaker's own other vowels. Adjusted Rand index of Ward's clusters, cut "
        "into as many as there are voices, or patterns.",
        markdown_table(["Distance", "Learners", "With the voice", "With the pattern"], rows),
    ]


if __name__ == "__main__":
    run_stage(Settings, cluster_learners)
