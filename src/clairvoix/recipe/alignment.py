"""Stages 4 and 5: the aligner and the alignments, or the user's own in their place."""

from collections import Counter
from pathlib import Path

import numpy as np

from clairvoix import parts
from clairvoix.alignment.training import Transcribed, train_aligner
from clairvoix.checkpoint import Checkpoint
from clairvoix.data.alignments import AlignmentFolder
from clairvoix.data.files import write_jsonl
from clairvoix.errors import UserError
from clairvoix.features.mel import FRAME_RATE
from clairvoix.networks import save_weights
from clairvoix.pipeline import Prepared, align_batch
from clairvoix.reading.imported import import_alignment
from clairvoix.reading.reading import make_reading
from clairvoix.reading.result import Result, failed
from clairvoix.reading.statistics import measure_reading
from clairvoix.recipe import layout
from clairvoix.recipe.inheritance import inherit, initial_part
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work

_BATCH_RECORDINGS = 32


def train(work: Work) -> None:
    config, path = work.config, work.model_folder / parts.ALIGNER
    if path.exists() or inherit(config, work.model_folder, parts.ALIGNER):
        return
    healthy = _transcribed(work, "train")
    if not healthy:
        raise UserError("no healthy recording has both usable audio and a usable text")
    rated = _transcribed(work, "rated") if config.aligner.rated_share else []
    checkpoint = Checkpoint(work.root / layout.ALIGNER_CHECKPOINT)
    initial = initial_part(config, parts.ALIGNER)
    network = train_aligner(healthy, rated, work.model.language, config, checkpoint, initial)
    save_weights(network, path)


def _transcribed(work: Work, name: str) -> list[Transcribed]:
    """Shards drawn at random up to `max_hours`: a network this small gains little from more."""
    corpus: list[Transcribed] = []
    for shard in np.random.default_rng(work.config.seed).permutation(work.shards(name)):
        if sum(len(u.log_mel) for u in corpus) < work.config.aligner.max_hours * 3600 * FRAME_RATE:
            corpus += [
                Transcribed(item.log_mel, item.prompt)
                for item in work.prepared(shard)[0]
                if item.prompt and not item.utterance.held_out
            ]
    return corpus


def align(work: Work) -> None:
    print(f"Searching with {type(work.model.aligner.searcher.engine).__name__}")
    for shard in work.unfinished(["alignments"]):
        ready, unusable = work.prepared(shard)
        results = [
            result
            for first in range(0, len(ready), _BATCH_RECORDINGS)
            for result in align_batch(ready[first : first + _BATCH_RECORDINGS], work.model)
        ]
        results += [failed(utterance, utterance.problem) for utterance in unusable]
        write_jsonl(work.file("alignments", shard), results)


def import_alignments(work: Work, folder: str) -> None:
    source = AlignmentFolder(Path(folder))
    stems = Counter(Path(u.file).stem for shard in work.shards() for u in work.utterances(shard))
    problems, total = [], 0
    for shard in work.shards():
        ready, unusable = work.prepared(shard)
        results = [_imported(item, source, stems, work) for item in ready]
        problems += [f"{r.utterance.id}: {r.reasons[0]}" for r in results if r.status == "error"]
        total += len(results)
        write_jsonl(
            work.file("imported", shard), results + [failed(u, u.problem) for u in unusable]
        )
    print("\n".join(problems))
    tell("\n".join([f"Imported {total - len(problems)} of {total} alignments.", *problems[:5]]))


def _imported(item: Prepared, source: AlignmentFolder, stems: Counter[str], work: Work) -> Result:
    language = work.model.language
    try:
        if item.prompt is None:
            raise UserError("it has no prompt to match an alignment with")
        # An audio file's name serves too, unless several recordings share it.
        stem = Path(item.utterance.file).stem
        phones = source.phones(item.utterance.id, *[stem] * (stems[stem] == 1))
        alignment = import_alignment(phones, item.prompt, len(item.log_mel), language)
    except UserError as error:
        return failed(item.utterance, error)
    reading = make_reading(alignment, item.prompt, item.log_mel)
    statistics = measure_reading(reading, language)
    return Result(item.utterance, "accepted", [], reading, item.quality, statistics=statistics)
