"""Stage 0: the two corpora, as the later stages take them."""

from collections.abc import Sequence

import numpy as np
from hearing import align
from readers import HELD_OUT, TUNING, Reader, find_readers
from settings import Settings

from clairvoix.data.audio import read_audio
from clairvoix.data.files import read_text
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError
from clairvoix.reading.reading import Word
from clairvoix.recipe.experiment import Experiment, run_stage


def natives(experiment: Experiment[Settings], half: str) -> list[Reader]:
    readers = find_readers(experiment.given["accent_archive"])
    language = experiment.settings.native_language
    return [r for r in readers if r.first_language == language and r.half == half]


def cut_words(experiment: Experiment[Settings], reader: Reader) -> tuple[np.ndarray, list[Word]]:
    """The recording, and each long word that was read properly, once."""
    samples = read_audio(reader.utterance).samples
    words = {
        word.word: word
        for word in align(samples, reader.utterance, experiment.model)[0].reading.kept
        if word.miscue != "substitution" and len(word.phones) >= experiment.settings.min_phones
    }
    return samples, list(words.values())


def digit_strings(experiment: Experiment[Settings], part: str) -> list[Utterance]:
    folder, digits = experiment.given["speechocean762"], set(experiment.settings.digits.split())
    texts, files, speakers = (
        dict(line.split(maxsplit=1) for line in read_text(folder / part / name).splitlines())
        for name in ("text", "wav.scp", "utt2spk")
    )
    return [
        Utterance(name, str(folder / files[name]), speakers[name], text.lower())
        for name, text in texts.items()
        if digits.issuperset(text.lower().split())
    ]


def check_corpora(experiment: Experiment[Settings]) -> list[str]:
    sets: dict[str, Sequence[object]] = {
        "native readers to train on": natives(experiment, TUNING),
        "native readers to test on": natives(experiment, HELD_OUT),
        "digit strings to train on": digit_strings(experiment, "train"),
        "digit strings to test on": digit_strings(experiment, "test"),
    }
    for name, members in sets.items():
        if len(members) < 2:
            raise UserError(f"the corpora hold too few {name}")
    return [
        "Written by `run.sh`; [README.md](README.md) gives the methods and the corpora's credits.",
        ", ".join(f"{len(members)} {name}" for name, members in sets.items())
        + ". No speaker is on both sides.",
        *filter(None, [experiment.model.notice]),
    ]


if __name__ == "__main__":
    run_stage(Settings, check_corpora)
