"""Stage 1: LibriSpeech as the healthy corpus, and speechocean762 as the rated one."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clairvoix.config import RatingsConfig
from clairvoix.data.files import read_json
from clairvoix.data.kaldi import read_kaldi_dir, read_keyed
from clairvoix.data.ratings import Rating, Traits
from clairvoix.data.utterance import Utterance
from clairvoix.errors import errors_as_messages
from clairvoix.recipe import progress
from clairvoix.recipe.manifests import Corpus, write_manifests
from clairvoix.records import build


@dataclass(frozen=True)
class Parts:
    train: str
    reference: str


def read_librispeech(folder: Path) -> Corpus:
    utterances = [
        Utterance(name, str(transcript.with_name(f"{name}.flac")), name.split("-")[0], text)
        for transcript in sorted(folder.glob("*/*/[!.]*.trans.txt"))
        for name, text in read_keyed(transcript).items()
    ]
    return Corpus(f"LibriSpeech {folder.name}", utterances)


def read_speechocean(folder: Path, config: RatingsConfig) -> Iterator[tuple[Utterance, Rating]]:
    scores, experts = (folder / "resource" / f"{name}.json" for name in ("scores", "scores-detail"))
    entries, details = read_json(scores), read_json(experts) if experts.exists() else {}
    for part in ("train", "test"):
        ages, sexes = (read_keyed(folder / part / name) for name in ("spk2age", "spk2gender"))
        for utterance in read_kaldi_dir(folder / part):
            entry, speaker = entries.get(utterance.id), utterance.speaker
            text = _prompt(entry["words"]) if entry else utterance.text
            age = float(ages[speaker]) if speaker in ages else None
            rating = replace(
                _rating(entry, config) if entry else Rating(),
                judges=_judges(details.get(utterance.id, {}), config),
                traits=Traits(sex=sexes.get(speaker, ""), age=age),
            )
            yield replace(utterance, text=text, held_out=part == "test"), rating


def _prompt(words: list[dict[str, Any]]) -> str:
    """The experts rated these very phones, so the prompt fixes them."""
    # Releases of the corpus give the phones as a list or as one string.
    phones = [w["phones"] if isinstance(w["phones"], str) else " ".join(w["phones"]) for w in words]
    return " ".join(f"{word['text']}{{{own}}}" for word, own in zip(words, phones, strict=True))


def _rating(entry: dict[str, Any], config: RatingsConfig) -> Rating:
    words = entry["words"]
    aspects = {
        name: [float(word[name]) for word in words]
        for name in ("total", *config.word_aspects)
        if name in words[0]
    }
    return Rating(
        overall={name: float(entry[name]) for name in config.overall if name in entry},
        words=aspects.pop("total", None),
        word_aspects=aspects,
        phones=[float(score) for word in words for score in word.get("phones-accuracy", [])]
        or None,
    )


def _judges(detail: dict[str, Any], config: RatingsConfig) -> dict[str, list[list[float]]]:
    judges = {name: [[float(v)] for v in detail[name]] for name in config.overall if name in detail}
    if totals := [word["total"] for word in detail.get("words", []) if "total" in word]:
        judges["word"] = [list(map(float, own)) for own in zip(*totals, strict=True)]
    return judges


def main(work: Path) -> None:
    config, folders = progress.read_config(work), progress.corpus_folders(work)
    parts = build(Parts, config.corpus, "corpus")
    rated = list(read_speechocean(folders["speechocean762"], config.ratings))
    write_manifests(
        work,
        train=read_librispeech(folders["librispeech"] / parts.train),
        reference=read_librispeech(folders["librispeech"] / parts.reference),
        rated=Corpus("speechocean762", [utterance for utterance, _ in rated]),
        ratings={utterance.id: rating for utterance, rating in rated},
    )


if __name__ == "__main__":
    with errors_as_messages():
        main(Path(sys.argv[1]))
