"""A work folder: where each stage's files lie, and how later stages read them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from clairvoix import __version__
from clairvoix.alignment.grammar import tune_weights
from clairvoix.data.files import read_arrays, read_json, read_jsonl
from clairvoix.data.manifests import read_cuts
from clairvoix.data.ratings import Rating
from clairvoix.data.tables import write_table
from clairvoix.data.utterance import Utterance
from clairvoix.lang.prompt import PromptWord
from clairvoix.model import FORMAT_VERSION, PREDICTOR, Card, Model
from clairvoix.pipeline import Prepared
from clairvoix.reading.quality import Quality
from clairvoix.reading.result import Result
from clairvoix.recipe import progress
from clairvoix.records import build

SETS = ("train", "reference", "rated")
LABELLED_MISCUES = "data/lang/labelled_miscues.json"
_SHARD_FILES = {
    "cuts": "data/cuts/{}.jsonl.gz",
    "unusable": "data/unusable/{}.jsonl",
    "prompts": "data/prompts/{}.json",
    "features": "feats/{}.safetensors",
    "quality": "feats/{}.json",
    "alignments": "exp/alignments/{}.jsonl",
    "verdicts": "exp/validation/{}.json",
    "imported": "exp/imported/{}.jsonl",
    "evidence": "exp/evidence/{}.safetensors",
    "anps": "exp/anps/{}.jsonl",
    "scores": "exp/scores/{}.jsonl",
}


@dataclass(frozen=True)
class Contents:
    """What stage 1 found. A shard is named for its set and number, as in `rated.3`."""

    shards: list[str]
    trained_on: dict[str, str]


class Work:
    def __init__(self, root: Path, job: int = 1, jobs: int = 1) -> None:
        self.root = root
        self.job, self.jobs = job, jobs
        self.config = progress.read_config(root)
        self.model_folder = root / "exp" / "model"

    @cached_property
    def contents(self) -> Contents:
        return build(Contents, read_json(self.root / "data" / "contents.json"))

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        return build(dict[str, Rating], read_json(self.root / "data" / "ratings.json"))

    @cached_property
    def model(self) -> Model:
        """The model as far as it is trained, read from its files as `clairvoix assess` would."""
        corpora = progress.remembered_corpora(self.root)
        assert corpora is not None
        # Stage 2 has counted the user's miscues, and put their lexicon in the folder.
        grammar = tune_weights(self.config.grammar, read_json(self.root / LABELLED_MISCUES))
        config = replace(self.config, lexicon=None, grammar=grammar)
        predicts = (self.model_folder / PREDICTOR).exists()
        trained_on = self.contents.trained_on
        card = Card(FORMAT_VERSION, __version__, corpora.synthetic, trained_on, config, predicts)
        return Model(self.model_folder, card)

    @property
    def synthetic_mark(self) -> str:
        """What follows any figure that a stage prints."""
        return " (synthetic speech)" if self.model.notice else ""

    def write_table(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        notice = {"notice": self.model.notice} if self.model.notice else {}
        marked = [{**row, **notice} for row in rows]
        write_table(self.root / name, marked, list(marked[0]) if marked else [])

    def shards(self, *sets: str) -> list[str]:
        """This job's share of the sets' shards. The shards do not depend on the number of jobs."""
        names = [name for name in self.contents.shards if name.split(".")[0] in (sets or SETS)]
        return names[self.job - 1 :: self.jobs]

    def file(self, kind: str, shard: str) -> Path:
        return self.root / _SHARD_FILES[kind].format(shard)

    def utterances(self, shard: str) -> list[Utterance]:
        unusable = [build(Utterance, plain) for plain in read_jsonl(self.file("unusable", shard))]
        return read_cuts(self.file("cuts", shard)) + unusable

    def prepared(self, shard: str) -> tuple[list[Prepared], list[Utterance]]:
        """What stages 1 to 3 made ready, and what they could not, each with its problem."""
        prompts, qualities = (read_json(self.file(kind, shard)) for kind in ("prompts", "quality"))
        features = read_arrays(self.file("features", shard))
        ready, unusable = [], []
        for utterance in self.utterances(shard):
            words, quality = prompts.get(utterance.id), qualities.get(utterance.id)
            # A stage leaves a message in place of what it could not make.
            problems = [
                entry for entry in (utterance.problem, words, quality) if isinstance(entry, str)
            ]
            if problems:
                unusable.append(replace(utterance, problem=problems[0]))
                continue
            prompt = tuple(
                PromptWord(w["word"], tuple(map(tuple, w["pronunciations"]))) for w in words or ()
            )
            ready.append(
                Prepared(utterance, prompt or None, features[utterance.id], Quality(**quality))
            )
        return ready, unusable

    def read_results(self, kind: str, shard: str) -> list[Result]:
        return [build(Result, plain) for plain in read_jsonl(self.file(kind, shard))]

    def judged(self, shard: str) -> list[Result]:
        """The shard as stage 7 receives it: aligned, and accepted or rejected."""
        if progress.is_done(self.root, progress.IMPORTED):
            return self.read_results("imported", shard)
        results = self.read_results("alignments", shard)
        verdicts = read_json(self.file("verdicts", shard))
        for result in results:
            if result.status != "error":
                result.settle(verdicts[result.utterance.id])
        return results

    def accepted(self, *sets: str) -> Iterator[tuple[Result, np.ndarray]]:
        """Each accepted recording of these sets, with its features."""
        for shard in self.shards(*sets):
            features = read_arrays(self.file("features", shard))
            for result in self.judged(shard):
                if result.status == "accepted":
                    yield result, features[result.utterance.id]
