"""Stage 9: the classifier's one pass over the rated corpus, each speaker's ANPS, and its range."""

from collections.abc import Iterator

import numpy as np

from clairvoix import parts, pipeline
from clairvoix.data.files import read_arrays, read_jsonl, write_arrays, write_json, write_jsonl
from clairvoix.data.ratings import CONTROL
from clairvoix.interpret.anps import Anps
from clairvoix.interpret.healthy import MIN_CONTROLS, healthy_ranges
from clairvoix.reading.prosody import measure_prosody
from clairvoix.reading.result import Result, without_errors
from clairvoix.recipe.inheritance import inherit
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work, sittings
from clairvoix.records import build
from clairvoix.scoring.gop import PhoneFacts
from clairvoix.scoring.member import Example
from clairvoix.speakers import SpeakerResult

_PIECE_SECONDS, _PIECES = 20, 4


def score_features(work: Work) -> None:
    """A line per sitting: its result from the accepted recordings, then from all of them."""
    for shard in work.unfinished(["evidence", "heard", "anps"], "rated"):
        signals, results = work.signals(shard), work.judged(shard)
        pairs, arrays = [], {}
        for number, sitting in enumerate(sittings(results)):
            heard = without_errors(sitting)
            own = [signals[result.utterance.id] for result in heard]
            listener = pipeline.listen(heard, own, work.model)
            examples = pipeline.examine(heard, own, listener, work.model)
            subsets = (tuple(pipeline.accepted_among(heard)), tuple(range(len(heard))))
            found = {
                s: pipeline.describe_speaker(sitting, listener, s, work.model) for s in {*subsets}
            }
            pairs.append([found[subset] for subset in subsets])
            arrays[f"confusions/{number}"] = listener.confusions(subsets[0])
            for result, example in zip(heard, examples, strict=True):
                contours = signals[result.utterance.id].contours
                assert contours is not None
                result.prosody = measure_prosody(contours, result.reading)
                kept = {"blocks": example.blocks, "times": example.block_times}
                kept |= vars(example.facts) if example.facts else {}
                arrays |= {f"{key}/{result.utterance.id}": value for key, value in kept.items()}
        write_arrays(work.file("evidence", shard), arrays)
        write_jsonl(work.file("heard", shard), results)
        write_jsonl(work.file("anps", shard), pairs)


def stored_speakers(work: Work, shard: str) -> list[list[SpeakerResult]]:
    return [build(list[SpeakerResult], pair) for pair in read_jsonl(work.file("anps", shard))]


def stored_examples(work: Work, shard: str, results: list[Result]) -> dict[str, Example]:
    arrays, examples = read_arrays(work.file("evidence", shard)), {}
    for result in without_errors(results):
        name = result.utterance.id
        prompted = f"phones/{name}" in arrays
        examples[name] = Example(
            result.utterance.sitting,
            pipeline.speech_seconds(result),
            arrays[f"blocks/{name}"],
            arrays[f"times/{name}"],
            PhoneFacts.stored(arrays, name) if prompted else None,
            work.rating(result),
        )
    return examples


def find_healthy_ranges(work: Work) -> None:
    """Controls share the patients' texts, rooms and accents, so they come before the reference."""
    controls = list(_controls(work))
    if len({speaker for speaker, _ in controls}) >= MIN_CONTROLS:
        healthy = healthy_ranges("controls", controls)
    elif inherit(work.config, work.model_folder, parts.HEALTHY):
        return
    else:
        healthy = healthy_ranges("reference", list(_reference_pieces(work)))
    write_json(work.model_folder / parts.HEALTHY, healthy)
    tell(f"The healthy range comes from {healthy.speakers} speakers: the {healthy.source}.")


def _controls(work: Work) -> Iterator[tuple[str, Anps]]:
    if any(rating.traits.group == CONTROL for rating in work.ratings.values()):
        for shard in work.shards("rated"):
            groups = sittings(work.read_results("heard", shard))
            for (first, *_), (own, _) in zip(groups, stored_speakers(work, shard), strict=True):
                control = work.rating(first).traits.group == CONTROL
                if control and not first.utterance.held_out and own.anps.overall is not None:
                    yield own.sitting.speaker, own.anps


def _reference_pieces(work: Work) -> Iterator[tuple[str, Anps]]:
    """As short as a read passage, so that the range holds what a change of text brings about."""
    for shard in work.shards("reference"):
        signals = work.signals(shard)
        for sitting in sittings([r for r in work.judged(shard) if r.status == "accepted"]):
            starts = np.cumsum([0, *map(pipeline.speech_seconds, sitting)])
            whole = max(1, int(starts[-1] // _PIECE_SECONDS))
            for number in range(min(whole, _PIECES)):
                inside = np.flatnonzero(starts[:-1] // _PIECE_SECONDS == number)
                if piece := [sitting[index] for index in inside]:
                    own = [signals[result.utterance.id] for result in piece]
                    listener = pipeline.listen(piece, own, work.model)
                    found = pipeline.describe_speaker(
                        piece, listener, range(len(piece)), work.model
                    )
                    yield found.sitting.speaker, found.anps
