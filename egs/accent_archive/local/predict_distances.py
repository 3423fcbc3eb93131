"""Stage 4: the DTW distance between transcripts, predicted from the sound."""

from dataclasses import dataclass
from functools import partial

import kaldialign
import numpy as np
from cluster_learners import REFERENCE
from compare_readers import STRUCTURES
from hearing import align, passage_structure
from readers import Reader, read_readers
from settings import Settings

from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.files import read_arrays
from clairvoix.data.tables import markdown_table
from clairvoix.errors import UserError
from clairvoix.lang.prompt import PromptWord
from clairvoix.reading.reading import Phone
from clairvoix.recipe.experiment import Experiment, run_stage
from clairvoix.structure.gaussians import Gaussians
from clairvoix.structure.loops import recognise
from clairvoix.structure.prediction import predict_distances, split_pairs
from clairvoix.structure.structures import Structure, contrast_distances
from clairvoix.structure.transcripts import read_transcripts, transcript_distances
from clairvoix.workers import map_in_workers

_MIN_VOICES = 8
_FADE = np.linspace(0, 1, SAMPLE_RATE // 500, dtype=np.float32)


@dataclass(frozen=True)
class Accent:
    voice: str
    transcript: list[str]
    recognised: list[str]
    structure: Structure


def describe(
    experiment: Experiment[Settings], reader: Reader, samples: np.ndarray, transcript: list[str]
) -> Accent:
    model, settings = experiment.model, experiment.settings
    result, log_mel = align(samples, reader.utterance, model)
    phones = tuple(PromptWord(phone, ((phone,),)) for phone in model.language.classes)
    best = next(recognise(log_mel, phones, model.aligner, model.language, settings.phone_penalty))
    structure = passage_structure(result, log_mel, model, settings.structure)
    return Accent(reader.speaker, transcript, [phone for phone, _ in best.phones], structure)


def splice(
    samples: np.ndarray, phones: list[Phone], rules: dict[str, str], rng: np.random.Generator
) -> tuple[np.ndarray, list[str]]:
    """Puts one of the reader's own tokens of another phone wherever a rule applies."""
    pieces, transcript, done = [], [], 0
    for phone in phones:
        others = [other for other in phones if other.phone == rules.get(phone.phone)]
        said = others[rng.integers(len(others))] if others else phone
        transcript.append(said.phone)
        if others:
            pieces.append(samples[done : round(phone.start * SAMPLE_RATE)])
            pieces.append(samples[round(said.start * SAMPLE_RATE) : round(said.end * SAMPLE_RATE)])
            done = round(phone.end * SAMPLE_RATE)
    faded = [piece.copy() for piece in (*pieces, samples[done:]) if len(piece) >= len(_FADE)]
    for piece in faded:  # A bare cut would click.
        piece[: len(_FADE)] *= _FADE
        piece[-len(_FADE) :] *= _FADE[::-1]
    return np.concatenate(faded), transcript


def synthesise(experiment: Experiment[Settings], task: tuple[int, Reader]) -> list[Accent]:
    (number, reader), settings = task, experiment.settings
    rng = np.random.default_rng([settings.seed, number])
    samples = read_audio(reader.utterance).samples
    reading = align(samples, reader.utterance, experiment.model)[0].reading
    phones = [phone for word in reading.kept for phone in word.phones]
    accents = []
    for strength in rng.uniform(0, 0.6, settings.accents_per_voice):
        rules = {old: new for old, new in settings.accent_rules.items() if rng.random() < strength}
        accents.append(describe(experiment, reader, *splice(samples, phones, rules, rng)))
    return accents


def transcribed(experiment: Experiment[Settings], task: tuple[Reader, list[str]]) -> Accent:
    reader, transcript = task
    return describe(experiment, reader, read_audio(reader.utterance).samples, transcript)


def evaluate(experiment: Experiment[Settings], accents: list[Accent]) -> str:
    voices, settings = [accent.voice for accent in accents], experiment.settings
    if len(set(voices)) < _MIN_VOICES:
        raise UserError(f"the SVR needs {_MIN_VOICES} readers or more, and has {len(set(voices))}")
    reference = read_arrays(experiment.work / REFERENCE)
    phones = Gaussians(reference["means"], reference["covariances"])
    known, recognised = (
        transcript_distances(transcripts, phones, experiment.model.language)
        for transcripts in ([a.transcript for a in accents], [a.recognised for a in accents])
    )
    structures = [accent.structure for accent in accents]
    plain = contrast_distances(structures, min_share=0)
    rows = []
    for split in split_pairs(voices, np.random.default_rng(settings.seed)):
        test = tuple(split.test)
        guesses = (predict_distances(structures, known, split), plain[test], recognised[test])
        correlations = [f"{np.corrcoef(known[test], guess)[0, 1]:.2f}" for guess in guesses]
        rows.append([split.mode, split.test.shape[1], *correlations])
    header = ["Mode", "Test pairs", "SVR on structures", "Structure distance", "Phone recogniser"]
    return markdown_table(header, rows)


def predict(experiment: Experiment[Settings]) -> list[str]:
    settings, accepted = experiment.settings, read_arrays(experiment.work / STRUCTURES)
    readers = [reader for reader in read_readers(experiment.work) if reader.speaker in accepted]
    section = ["## Predicting the distance between transcripts"]
    if "transcripts" in experiment.given:
        ipa = read_transcripts(experiment.given["transcripts"])
        tasks = [(reader, ipa[reader.speaker]) for reader in readers if reader.speaker in ipa]
        real = list(map_in_workers(partial(transcribed, experiment), tasks, experiment.nj))
        section += [f"Pearson's r, on {len(real)} transcribed readers.", evaluate(experiment, real)]
    natives = [reader for reader in readers if reader.first_language == settings.native_language]
    made = map_in_workers(partial(synthesise, experiment), list(enumerate(natives)), experiment.nj)
    accents = [accent for own in made for accent in own]
    errors = sum(kaldialign.edit_distance(a.transcript, a.recognised)["total"] for a in accents)
    rate = errors / sum(len(accent.transcript) for accent in accents)
    return [
        *section,
        f"Pearson's r, on {len(accents)} **synthetic accents**, spliced from the phones of "
        f"{len(natives)} native readers. They say little about real accents. The recogniser's "
        f"phone error rate on them is {rate:.0%}.",
        evaluate(experiment, accents),
    ]


if __name__ == "__main__":
    run_stage(Settings, predict)
