"""A work folder: where each stage's files lie, and how later stages read them."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from clairvoix import parts
from clairvoix.alignment.grammar import tune_weights
from clairvoix.card import FORMAT_VERSION, Card, read_card, software_versions
from clairvoix.data.files import read_arrays, read_json, read_jsonl, read_text
from clairvoix.data.ratings import Rating
from clairvoix.data.tables import write_table
from clairvoix.data.utterance import Utterance, by_sitting
from clairvoix.lang.prompt import PromptWord
from clairvoix.model import Model
from clairvoix.pipeline import Prepared, Signals
from clairvoix.reading.quality import Quality
from clairvoix.reading.result import Result
from clairvoix.recipe import layout, progress, stages
from clairvoix.records import build

SETS = ("train", "reference", "rated")
Item = TypeVar("Item")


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
        self.model_folder = root / layout.MODEL

    @cached_property
    def contents(self) -> Contents:
        return build(Contents, read_json(self.root / layout.CONTENTS))

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        return build(dict[str, Rating], read_json(self.root / layout.RATINGS))

    @cached_property
    def model(self) -> Model:
        """The model as far as it is trained, read from its files as `clairvoix assess` would."""
        corpora = progress.remembered_corpora(self.root)
        assert corpora is not None
        # Stage 2 has counted the user's miscues, and put their lexicon in the folder.
        grammar = tune_weights(self.config.grammar, read_json(self.root / layout.LABELLED_MISCUES))
        config = replace(self.config, lexicon=None, grammar=grammar)
        synthetic, trained_on = corpora.synthetic, self.contents.trained_on
        if config.init:
            initial = read_card(Path(config.init.model))
            synthetic = synthetic or initial.synthetic
            trained_on = trained_on | {f"initial {k}": v for k, v in initial.trained_on.items()}
        predicts = (self.model_folder / parts.PREDICTOR).exists()
        card = Card(FORMAT_VERSION, synthetic, trained_on, config, predicts, software_versions())
        return Model(self.model_folder, card)

    @property
    def synthetic_mark(self) -> str:
        """What follows any figure that a stage prints."""
        return " (synthetic speech)" if self.model.notice else ""

    def write_table(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        notice = {"notice": self.model.notice} if self.model.notice else {}
        marked = [{**row, **notice} for row in rows]
        write_table(self.root / name, marked, list(marked[0]) if marked else [])

    def read_table(self, name: str) -> list[dict[str, str]]:
        """One that `write_table` wrote. Its columns keep their case, as phones must."""
        return list(csv.DictReader(read_text(self.root / name).splitlines()))

    def shards(self, *sets: str) -> list[str]:
        """Those of the given sets, or of all. They do not depend on the number of jobs."""
        return [name for name in self.contents.shards if name.split(".")[0] in (sets or SETS)]

    def share(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.job - 1 :: self.jobs]

    def unfinished(self, kinds: list[str], *sets: str) -> list[str]:
        """This job's shards that lack a file of any of the kinds that a step writes."""
        own = self.share(self.shards(*sets))
        return [shard for shard in own if not all(self.file(k, shard).exists() for k in kinds)]

    def file(self, kind: str, shard: str) -> Path:
        return self.root / layout.SHARD_FILES[kind].format(shard)

    def utterances(self, shard: str) -> list[Utterance]:
        from clairvoix.data.manifests import read_cuts  # Lhotse is slow to import.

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
        if stages.is_done(self.root, layout.IMPORTED):
            return self.read_results("imported", shard)
        results = self.read_results("alignments", shard)
        verdicts = read_json(self.file("verdicts", shard))
        for result in results:
            if result.status != "error":
                result.settle(verdicts[result.utterance.id])
        return results

    def classifier_inputs(self, shard: str) -> Path:
        return self.file("encoded" if self.config.classifier.encoder else "features", shard)

    def signals(self, shard: str) -> dict[str, Signals]:
        """Only rated recordings have contours, and only an encoder has states."""
        features, contours, states = (
            read_arrays(path) if path.exists() else {}
            for path in (self.file(kind, shard) for kind in ("features", "contours", "encoded"))
        )
        return {k: Signals(own, contours.get(k), states.get(k)) for k, own in features.items()}

    def rating(self, result: Result) -> Rating:
        return self.ratings.get(result.utterance.id, Rating())


def sittings(results: Iterable[Result]) -> list[list[Result]]:
    return list(by_sitting(results, lambda result: result.utterance).values())
