"""Stage 1: does the distance follow the first language, and not the sex?"""

from collections import Counter

import numpy as np
from readers import HELD_OUT, TABLE, TUNING, Reader, read_readers
from settings import Settings
from sklearn.metrics import roc_auc_score

import clairvoix
from clairvoix.data.files import write_arrays
from clairvoix.data.tables import markdown_table
from clairvoix.lang.prompt import Prompt, make_prompt
from clairvoix.reading.reading import Reading
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.events import passage_phones, passage_tokens
from clairvoix.structure.structures import Structure, contrast_distances

STRUCTURES = "exp/structures.safetensors"


def auc(differs: np.ndarray, distances: np.ndarray) -> str:
    known = ~np.isnan(distances)
    both_kinds = len(set(differs[known])) == 2
    return f"{roc_auc_score(differs[known], distances[known]):.3f}" if both_kinds else "–"


def separations(distances: np.ndarray, readers: list[Reader], native: str) -> list[str]:
    languages = np.array([reader.first_language for reader in readers])
    sexes = np.array([reader.sex for reader in readers])
    one, other = np.triu_indices(len(readers), 1)
    # A native's distance to themself would flatter them.
    to_others = np.ma.masked_invalid(np.where(np.eye(len(readers)), np.nan, distances))
    to_natives = to_others[:, languages == native].mean(axis=1).filled(np.nan)
    foreign = (languages[one] != native) & (languages[other] != native)
    return [
        auc(languages[one] != languages[other], distances[one, other]),
        auc((languages[one] != languages[other])[foreign], distances[one, other][foreign]),
        auc(sexes[one] != sexes[other], distances[one, other]),
        auc(languages != native, to_natives),
    ]


def log_durations(reading: Reading, prompt: Prompt) -> Structure:
    """The baseline: each phone's duration, where a structure has its contrasts."""
    durations = np.full((1, len(passage_phones(prompt))), np.nan)
    for event, span in passage_tokens(reading, prompt):
        durations[0, event] = np.log(span.stop - span.start)
    return Structure(np.tile(np.arange(durations.size), (2, 1)), durations)


def compare_readers(experiment: Experiment[Settings]) -> list[str]:
    work, settings, readers = experiment.work, experiment.settings, read_readers(experiment.work)
    found = clairvoix.compare(
        work / TABLE,
        work / "compare",
        model=experiment.model,
        speakers=work / TABLE,
        settings=settings.structure,
        nj=experiment.nj,
    )
    named = zip(found.speakers, found.structures, strict=True)
    write_arrays(work / STRUCTURES, {name: own.contrasts for name, own in named if own})
    prompt = make_prompt(readers[0].text, experiment.model.lexicon)
    timings = [log_durations(result.reading, prompt) for result in found.utterances]
    whole = [own for own in found.structures if own]
    known = np.ix_(*[np.flatnonzero([bool(own) for own in found.structures])] * 2)
    pairwise = np.full_like(found.distances, np.nan)
    pairwise[known] = contrast_distances(whole, settings.structure.min_share)
    measures = {
        "structure": found.distances,
        "structure, common_share 0": pairwise,
        "phone durations alone": contrast_distances(timings, settings.structure.min_share),
    }
    rows = []
    for name, distances in measures.items():
        for half in (HELD_OUT, TUNING, "all"):
            own = [n for n, reader in enumerate(readers) if half in (reader.half, "all")]
            chosen = distances[np.ix_(own, own)], [readers[n] for n in own]
            rows.append([name, half, len(own), *separations(*chosen, settings.native_language)])
    languages = {reader.speaker: reader.first_language.title() for reader in readers}
    left_out = Counter(languages[name] for name in found.unmeasured)
    header = ["Distance", "Half", "Readers", "Language", "Language, no natives", "Sex", "Native"]
    return [
        "## What the distance follows",
        "AUCs, where 0.5 is chance. *Language* and *Sex* tell pairs that differ from pairs that "
        "agree. *Native* tells other readers from natives by their mean distance to the natives.",
        markdown_table(header, rows),
        "Readers without a distance, whose recording was rejected or too short: "
        + (", ".join(f"{name} {count}" for name, count in left_out.items()) or "none")
        + ".",
    ]


if __name__ == "__main__":
    run_stage(Settings, compare_readers)
