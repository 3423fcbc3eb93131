"""Small synthetic corpora in the layouts of BREF and C2SI."""

import itertools
import multiprocessing
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import soundfile
from synthesis import DISORDERS, Voice, speak

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.data.files import read_text, write_json, write_text
from clairvoix.recipe.progress import SYNTHETIC_MARK

_TEXTS = Path(__file__).parent / "text"
_PASSAGES = {"L01": "seguin.txt", "L02": "cordonnier.txt"}
# No rated voice is a healthy one.
_HEALTHY_VOICES = (
    "m1 f1 m2 f2 m3 f3 m4 Annie Denis linda Michael steph "
    "antonio belinda Hugo Andrea michel anika Lee paul"
).split()
_RATED_VOICES = (
    "m5 f4 m6 f5 m7 Alicia m8 steph2 Gene aunty Mario steph3 pedro gustave Diogo victor".split()
)
_SPILL = 0.3  # A patient has every other disorder too, at this share of their own one's grade.


@dataclass(frozen=True)
class Sizes:
    healthy_speakers: int
    sentences: int
    patients: int
    controls: int


@dataclass(frozen=True)
class RatedSpeaker:
    number: int
    disorder: str | None  # None: a control.
    grade: float  # From 0 to 1: the share of the disorder's sounds that are altered.


def make_standins(folder: Path, sizes: Sizes, seed: int) -> dict[str, Path]:
    """Also writes `truth.json`, which lies outside both corpora and which no stage reads."""
    corpora = {name: folder / name for name in ("bref", "c2si")}
    for corpus in corpora.values():
        if (corpus / SYNTHETIC_MARK).exists():
            shutil.rmtree(corpus)
        corpus.mkdir(parents=True)
        write_text(
            corpus / SYNTHETIC_MARK, "This speech was made by eSpeak NG. No person spoke it.\n"
        )
    rng = np.random.default_rng(seed)
    grades = np.linspace(0.2, 1, sizes.patients).round(2).tolist()
    conditions = [*zip(itertools.cycle(DISORDERS), grades), *[(None, 0.0)] * sizes.controls]
    rated = [
        RatedSpeaker(5000 + n, *conditions[k])
        for n, k in enumerate(rng.permutation(len(conditions)))
    ]
    # One task per process gives each speaker a fresh synthesiser.
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        healthy = [
            (corpora["bref"], n, sizes.sentences, seed) for n in range(sizes.healthy_speakers)
        ]
        pool.starmap(_record_healthy, healthy, chunksize=1)
        miscues = pool.starmap(
            _record_rated, [(corpora["c2si"], s, seed) for s in rated], chunksize=1
        )
    _write_tables(corpora["c2si"], rated, rng)
    truth = {
        str(s.number): vars(s) | {"miscues": own} for s, own in zip(rated, miscues, strict=True)
    }
    write_json(folder / "truth.json", truth)
    return corpora


def _voice(variant: str, grade: float, rng: np.random.Generator) -> Voice:
    rate = rng.uniform(140, 180) * (1 - 0.15 * grade)
    return Voice(variant, round(rate), int(rng.integers(35, 66)), snr_db=rng.uniform(28, 42))


def _record_healthy(corpus: Path, number: int, count: int, seed: int) -> None:
    rng = np.random.default_rng([seed, number])
    voice = _voice(_HEALTHY_VOICES[number % len(_HEALTHY_VOICES)], 0.0, rng)
    sentences = rng.permutation(read_text(_TEXTS / "sentences.txt").splitlines())[:count]
    for index, sentence in enumerate(sentences, 1):
        path = corpus / f"S{number:02}" / f"S{number:02}{index:04}.txt"
        write_text(path, f"{sentence}\n")
        samples = speak(sentence, voice, {}, rng)
        soundfile.write(path.with_suffix(".sph"), samples, SAMPLE_RATE, "PCM_16", format="NIST")


def _record_rated(
    corpus: Path, speaker: RatedSpeaker, seed: int
) -> dict[str, list[dict[str, Any]]]:
    rng = np.random.default_rng([seed, speaker.number])
    voice = _voice(_RATED_VOICES[speaker.number % len(_RATED_VOICES)], speaker.grade, rng)
    chances = {
        name: speaker.grade * (1 if name == speaker.disorder else _SPILL) for name in DISORDERS
    }
    chances = dict(sorted(chances.items(), key=lambda item: -item[1]))
    miscues = {}
    for item, passage in _PASSAGES.items():
        count = int(rng.integers(1, 4)) if speaker.disorder else 0
        text, miscues[item] = _plant_miscues(read_text(_TEXTS / passage), count, rng)
        path = corpus / "16k" / f"{speaker.number:06}" / f"SYN-{speaker.number:06}-01-{item}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, speak(text, voice, chances, rng), SAMPLE_RATE, "PCM_16")
    return miscues


def _plant_miscues(
    text: str, count: int, rng: np.random.Generator
) -> tuple[str, list[dict[str, Any]]]:
    words = text.split()
    places = [index for index, word in enumerate(words) if word.isalpha() and len(word) >= 6]
    planted = []
    for index in sorted(rng.choice(places, count, replace=False).tolist()):
        word = words[index]
        spoken = {
            "repetition": f"{word}, {word}",
            "skip": "",
            "truncation": f"{word[:3]}, {word}",
            "insertion": f"euh, pardon, {word}",
        }
        kind = str(rng.choice(list(spoken)))
        words[index] = spoken[kind]
        planted.append({"kind": kind, "word": word.lower()})
    return " ".join(words), planted


def _write_tables(corpus: Path, speakers: list[RatedSpeaker], rng: np.random.Generator) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = "base"
    sheet.append(["ID-RUGBI", "enr2x", "groupe", "sev", "intel", *(f"sev{n}" for n in range(1, 7))])
    for speaker in speakers:
        judges = rng.normal(9.7 - 8 * speaker.grade, 0.8, 6).round().clip(0, 10)
        intelligibility = rng.normal(10 - 7 * speaker.grade**1.5, 0.8, 6).round().clip(0, 10).mean()
        group = 1 if speaker.disorder else 2
        sheet.append([speaker.number, 1, group, judges.mean(), intelligibility, *judges])
    sheet.append([None, None, "synthetic ratings"])  # The real sheet also has rows without an id.
    book.save(corpus / "BASE-Version-2020-01-05.xlsx")
    second = " ".join(read_text(_TEXTS / _PASSAGES["L02"]).split())
    rows = [f"{speaker.number}\t1\tL02\t{second}\n" for speaker in speakers]
    write_text(corpus / "prompts.tsv", "".join(["speaker\tsession\titem\ttext\n", *rows]))
