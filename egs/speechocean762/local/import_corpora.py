"""Stage 1: LibriSpeech as the healthy corpus, and speechocean762 as the rated one."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clairvoix.cli.errors import errors_as_messages
from clairvoix.data.files import read_json
from clairvoix.data.kaldi import read_kaldi_dir, read_keyed
from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import Utterance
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


def read_speechocean(folder: Path, aspects: list[str]) -> Iterator[tuple[Utterance, Rating]]:
    scores = read_json(folder / "resource" / "scores.json")
    for part in ("train", "test"):
        for utterance in read_kaldi_dir(folder / part):
            entry = scores.get(utterance.id)
            text = _prompt(entry["words"]) if entry else utterance.text
            rating = _rating(entry, aspects) if entry else Rating()
            yield replace(utterance, text=text, held_out=part == "test"), rating


def _prompt(words: list[dict[str, Any]]) -> str:
    """The experts rated these very phones, so the prompt fixes them."""
    # Releases of the corpus give the phones as a list or as one string.
    phones = [w["phones"] if isinstance(w["phones"], str) else " ".join(w["phones"]) for w in words]
    return " ".join(f"{word['text']}{{{own}}}" for word, own in zip(words, phones, strict=True))


def _rating(entry: dict[str, Any], aspects: list[str]) -> Rating:
    words = entry["words"]
    return Rating(
        overall={name: float(entry[name]) for name in aspects if name in entry},
        words=[float(word["total"]) for word in words] if "total" in words[0] else None,
        phones=[float(score) for word in words for score in word.get("phones-accuracy", [])]
        or None,
    )


def main(work: Path) -> None:
    config, folders = progress.read_config(work), progress.corpus_folders(work)
    parts = build(Parts, config.corpus, "corpus")
    rated = list(read_speechocean(folders["speechocean762"], list(config.ratings.overall)))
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
