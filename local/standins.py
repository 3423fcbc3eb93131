"""Small synthetic corpora in the layouts of BREF, C2SI and SpeeCOMco."""

import itertools
import multiprocessing
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from pseudo_words import make_pseudo_word
from standin_ratings import RatedSpeaker, write_c2si_ratings, write_speecomco_ratings
from synthesis import DISORDERS, Voice, speak, speak_phonemes

from clairvoix.data.audio import SAMPLE_RATE
from clairvoix.data.files import read_text, write_json, write_text
from clairvoix.recipe.progress import SYNTHETIC_MARK

_TEXTS = Path(__file__).parent / "text"
_PASSAGES = {"L01": "seguin.txt", "L02": "cordonnier.txt"}
# No rated voice is a healthy one.
_HEALTHY_VOICES = (
    "m1 f1 m2 f2 m3 f3 m4 Annie Denis linda Michael steph "
    "antonio belinda Hugo Andrea michel anika Lee paul Alex Andy Jacky Mike Nguyen Reed Storm adam "
    "announcer benjamin boris caleb david ed edward edward2 grandpa ian iven iven2 iven3 iven4 "
    "john kaukovalta klatt klatt2 klatt3 klatt4 marcelo max mike2 norbert pablo quincy rob robert "
    "shelby zac croak Tweaky"
).split()
_RATED_VOICES = (
    "m5 f4 m6 f5 m7 Alicia m8 steph2 Gene aunty Mario steph3 pedro gustave Diogo victor".split()
)
_TEST_VOICES = "Marco grandma miguel sandro Henrique travis".split()
_SPILL = 0.3  # A patient has every other disorder too, at this share of their own one's grade.
_WORSENING = 0.5  # Of the grade, for the one patient who changes between sessions.
_RATES = [SAMPLE_RATE] * 3 + [44_100, 48_000] + [SAMPLE_RATE] * 3


@dataclass(frozen=True)
class Sizes:
    healthy_speakers: int
    sentences: int
    patients: int
    controls: int
    recorded_twice: int  # One of them changes, and the others do not.
    pseudo_words: int
    test_patients: int  # SpeeCOMco's.


def make_standins(folder: Path, sizes: Sizes, seed: int) -> dict[str, Path]:
    """Also writes `truth.json`, which lies outside the corpora and which no stage reads."""
    names = ["bref", "c2si"] + ["speecomco"] * bool(sizes.test_patients)
    corpora = {name: folder / name for name in names}
    for corpus in corpora.values():
        if (corpus / SYNTHETIC_MARK).exists():
            shutil.rmtree(corpus)
        corpus.mkdir(parents=True)
        write_text(
            corpus / SYNTHETIC_MARK, "This speech was made by eSpeak NG. No person spoke it.\n"
        )
    rng = np.random.default_rng(seed)
    rated, tested = _c2si_speakers(sizes, rng), _speecomco_speakers(sizes, rng)
    # One task per process gives each speaker a fresh synthesiser.
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        healthy = [
            (corpora["bref"], n, sizes.sentences, seed) for n in range(sizes.healthy_speakers)
        ]
        pool.starmap(_record_healthy, healthy, chunksize=1)
        c2si = [(corpora["c2si"], speaker, sizes.pseudo_words, seed) for speaker in rated]
        sessions = pool.starmap(_record_c2si, c2si, chunksize=1)
        pool.starmap(_record_speecomco, [(corpora["speecomco"], s, seed) for s in tested], 1)
    write_c2si_ratings(corpora["c2si"] / "BASE-Version-2020-01-05.xlsx", rated, rng)
    if tested:
        write_speecomco_ratings(corpora["speecomco"] / "ratings.csv", tested, rng)
    prompts = ["speaker\tsession\titem\ttext\n"]
    truth = {}
    for speaker, own in zip(rated, sessions, strict=True):
        truth[str(speaker.number)] = _truth(speaker, "c2si", speaker.name, own)
        for number, session in own.items():
            rows = session.pop("prompts").items()
            prompts += [f"{speaker.number}\t{int(number)}\t{item}\t{t}\n" for item, t in rows]
    for speaker in tested:
        name, only = f"speecomco-{speaker.name}", {"": {"grade": speaker.grade, "miscues": {}}}
        truth[name] = _truth(speaker, "speecomco", name, only)
    write_text(corpora["c2si"] / "prompts.tsv", "".join(prompts))
    write_json(folder / "truth.json", truth)
    return corpora


def _truth(
    speaker: RatedSpeaker, corpus: str, name: str, sessions: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    """Speakers and sessions are named as in the results. `grade` and `miscues` are the first's."""
    traits = {key: getattr(speaker, key) for key in ("number", "disorder", "grade", "sex", "age")}
    miscues = next(iter(sessions.values()))["miscues"]
    return traits | {"corpus": corpus, "speaker": name, "miscues": miscues, "sessions": sessions}


def _c2si_speakers(sizes: Sizes, rng: np.random.Generator) -> list[RatedSpeaker]:
    grades = np.linspace(0.2, 1, sizes.patients).round(2).tolist()
    conditions = [*zip(itertools.cycle(DISORDERS), grades), *[(None, 0.0)] * sizes.controls]
    speakers = [
        RatedSpeaker(
            number,
            disorder=conditions[k][0],
            grade=conditions[k][1],
            voice=_RATED_VOICES[number % len(_RATED_VOICES)],
            age=int(rng.integers(35, 88)),
            name=f"{number:06}",
        )
        for number, k in enumerate(rng.permutation(len(conditions)).tolist(), 5000)
    ]
    # The mildest patient gets worse. Those who stay the same are a control, then other patients.
    mildest, *patients = sorted((s for s in speakers if s.disorder), key=lambda s: s.grade)
    steady = [s for s in speakers if not s.disorder][:1] + patients[len(patients) // 4 :: 6]
    again = [(mildest, mildest.grade + _WORSENING), *((s, s.grade) for s in steady)]
    second = dict(again[: sizes.recorded_twice])
    return [replace(speaker, second_grade=second.get(speaker)) for speaker in speakers]


def _speecomco_speakers(sizes: Sizes, rng: np.random.Generator) -> list[RatedSpeaker]:
    grades = np.linspace(0.15, 0.9, sizes.test_patients).round(2).tolist()
    conditions = zip(grades, itertools.cycle(DISORDERS), itertools.cycle(_TEST_VOICES))
    return [
        RatedSpeaker(number, disorder, grade, voice, int(rng.integers(35, 88)), f"SYN{number:02}")
        for number, (grade, disorder, voice) in enumerate(conditions, 1)
    ]


def _voice(variant: str, grade: float, rng: np.random.Generator) -> Voice:
    rate = rng.uniform(140, 180) * (1 - 0.15 * grade)
    return Voice(variant, round(rate), int(rng.integers(35, 66)), snr_db=rng.uniform(28, 42))


def _record_healthy(corpus: Path, number: int, count: int, seed: int) -> None:
    rng = np.random.default_rng([seed, number])
    voice = _voice(_HEALTHY_VOICES[number % len(_HEALTHY_VOICES)], 0.0, rng)
    voice = replace(voice, pitch=int(rng.integers(25, 100)))  # Wider than the patients' range.
    sentences = rng.permutation(read_text(_TEXTS / "sentences.txt").splitlines())[:count]
    for index, sentence in enumerate(sentences, 1):
        path = corpus / f"S{number:02}" / f"S{number:02}{index:04}.txt"
        write_text(path, f"{sentence}\n")
        samples = speak(sentence, voice, {}, rng)
        soundfile.write(path.with_suffix(".sph"), samples, SAMPLE_RATE, "PCM_16", format="NIST")


def _chances(speaker: RatedSpeaker, grade: float) -> dict[str, float]:
    chances = {name: grade * (1 if name == speaker.disorder else _SPILL) for name in DISORDERS}
    return dict(sorted(chances.items(), key=lambda item: -item[1]))


def _line(name: str, rng: np.random.Generator) -> str:
    return str(rng.choice(read_text(_TEXTS / name).splitlines()))


def _write(path: Path, samples: np.ndarray, rate: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, soxr.resample(samples, SAMPLE_RATE, rate), rate, "PCM_16")


def _record_c2si(
    corpus: Path, speaker: RatedSpeaker, pseudo_words: int, seed: int
) -> dict[str, dict[str, Any]]:
    """For each session: its grade, its planted miscues, and the prompts that its items need."""
    rng = np.random.default_rng([seed, speaker.number])
    voice = _voice(speaker.voice, speaker.grade, rng)
    sessions = {}
    for number, grade in enumerate(speaker.grades, 1):
        chances, sounds, miscues = _chances(speaker, grade), {}, {}
        prompts = {"L02": " ".join(read_text(_TEXTS / _PASSAGES["L02"]).split())}
        for item, passage in _PASSAGES.items():
            count = int(rng.integers(1, 4)) if speaker.disorder else 0
            text, miscues[item] = _plant_miscues(read_text(_TEXTS / passage), count, rng)
            sounds[item] = speak(text, voice, chances, rng)
        sounds["D01"] = speak(_line("picture.txt", rng), voice, chances, rng)
        for item in (f"N{n:02}" for n in range(1, pseudo_words + 1)):
            prompts[item], spoken = make_pseudo_word(rng)
            sounds[item] = speak_phonemes([spoken], voice, chances, rng)
        for item, samples in sounds.items():
            path = corpus / "16k" / speaker.name / f"SYN-{speaker.name}-{number:02}-{item}.wav"
            _write(path, samples, _RATES[speaker.number % len(_RATES)])
        sessions[f"{number:02}"] = {"grade": grade, "miscues": miscues, "prompts": prompts}
        # On another day, nobody speaks at quite the same pace and pitch, or in the same quiet.
        pace, pitch = (
            round(n * rng.uniform(0.93, 1.07)) for n in (voice.words_per_minute, voice.pitch)
        )
        voice = Voice(voice.variant, pace, pitch, snr_db=rng.uniform(28, 42))
    return sessions


def _record_speecomco(corpus: Path, speaker: RatedSpeaker, seed: int) -> None:
    rng = np.random.default_rng([seed, 9000 + speaker.number])
    voice, chances = _voice(speaker.voice, speaker.grade, rng), _chances(speaker, speaker.grade)
    texts = {"L01": read_text(_TEXTS / _PASSAGES["L01"]), "P01": _line("interview.txt", rng)}
    for item, text in texts.items():
        _write(corpus / f"{speaker.name}-{item}.wav", speak(text, voice, chances, rng), 48_000)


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
