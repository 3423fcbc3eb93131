"""Stage 7: trains the CNN, evaluates it on the reference set, and runs it over the rated corpus."""

from collections.abc import Iterator

import numpy as np

from clairvoix import pipeline
from clairvoix.classifier.evidence import (
    PhoneMedians,
    SittingEvidence,
    balanced_accuracy,
    count_confusions,
    phone_labels,
)
from clairvoix.classifier.reference import FrameResponses, choose_reference, respond_to_frames
from clairvoix.classifier.training import train_cnn
from clairvoix.data.files import read_arrays, write_arrays, write_json
from clairvoix.data.ratings import Rating
from clairvoix.data.utterance import by_sitting
from clairvoix.errors import UserError
from clairvoix.features.stream import UNLABELLED, LabelledFrames
from clairvoix.lang.language import SILENCE
from clairvoix.model import CNN
from clairvoix.networks import save_weights
from clairvoix.reading.result import Result
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Work
from clairvoix.scoring.gop import PhoneFacts
from clairvoix.scoring.predictor import Example

EVALUATION = "exp/classifier/reference.json"


def train(work: Work) -> None:
    language, config = work.model.language, work.config.classifier
    speakers: dict[str, list[LabelledFrames]] = {}
    for result, log_mel in work.accepted("train"):
        labels = phone_labels(result.reading, language)
        labels[(labels == UNLABELLED) & ~result.reading.speech_mask] = language.phone_ids[SILENCE]
        speakers.setdefault(result.utterance.speaker, []).append(LabelledFrames(log_mel, labels))
    if not speakers:
        raise UserError("no healthy training recording was accepted")
    names = np.random.default_rng(work.config.seed).permutation(sorted(speakers)).tolist()
    held = min(len(names) - 1, round(config.validation_share * len(names)))
    validation, training = (
        [e for n in part for e in speakers[n]] for part in (names[:held], names[held:])
    )
    cnn = train_cnn(training, validation, len(language.phones), config, work.config.seed)
    save_weights(cnn, work.model_folder / CNN)


def reference_responses(work: Work) -> tuple[FrameResponses, int]:
    """The CNN's response to each frame of the reference set, and how many speakers it holds."""
    model = work.model
    recordings = {r.utterance.id: (r, log_mel) for r, log_mel in work.accepted("reference")}
    readings = {name: result.reading for name, (result, _) in recordings.items()}
    frames = work.config.classifier.reference_frames
    chosen = choose_reference(readings, model.language, frames, work.config.seed)
    if not chosen:
        raise UserError("no recording of the reference set was accepted")
    parts = [
        vars(respond_to_frames(model.cnn, model.language, recordings[name][1], readings[name], own))
        for name, own in chosen.items()
    ]
    whole = FrameResponses(
        **{key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    )
    return whole, len({recordings[name][0].utterance.speaker for name in chosen})


def evaluate(work: Work) -> None:
    language = work.model.language
    responses, speakers = reference_responses(work)
    confusions = count_confusions(responses.classes, responses.logits, language)
    accuracy = balanced_accuracy(confusions)
    figures = {
        "balanced_accuracy": accuracy,
        "frames": len(responses.classes),
        "speakers": speakers,
    }
    write_json(work.root / EVALUATION, figures)
    columns = ["aligned", *language.classes, SILENCE]
    rows = zip(language.classes, confusions.tolist(), strict=True)
    table = [dict(zip(columns, [phone, *counts], strict=True)) for phone, counts in rows]
    work.write_table("exp/classifier/confusions.csv", table)
    tell(f"Balanced frame accuracy on the reference set: {accuracy:.1%}{work.synthetic_mark}")


def listen(work: Work) -> None:
    """The CNN's one pass over the rated corpus. It keeps what stages 9 and 10 need."""
    for shard in work.shards("rated"):
        features = read_arrays(work.file("features", shard))
        arrays: dict[str, np.ndarray] = {}
        for number, sitting in enumerate(sittings(work.judged(shard))):
            heard = [result for result in sitting if result.status != "error"]
            listener, examples = pipeline.listen(
                heard, [features[r.utterance.id] for r in heard], work.model
            )
            subsets = {"accepted": pipeline.accepted_among(heard), "all": list(range(len(heard)))}
            summaries = {tuple(s): listener.summarise(s) for s in {*map(tuple, subsets.values())}}
            for name, subset in subsets.items():
                evidence = summaries[tuple(subset)]
                parts = vars(evidence.phones) | {"confusions": evidence.confusions}
                arrays |= {f"{name}/{number}/{key}": value for key, value in parts.items()}
            for result, example in zip(heard, examples, strict=True):
                parts = {"blocks": example.blocks} | (vars(example.facts) if example.facts else {})
                arrays |= {f"recording/{result.utterance.id}/{key}": v for key, v in parts.items()}
        write_arrays(work.file("evidence", shard), arrays)


def sittings(results: list[Result]) -> list[list[Result]]:
    return list(by_sitting(results, lambda result: result.utterance).values())


def stored_evidence(arrays: dict[str, np.ndarray], subset: str, number: int) -> SittingEvidence:
    medians, tokens, confusions = (
        arrays[f"{subset}/{number}/{key}"] for key in ("medians", "tokens", "confusions")
    )
    return SittingEvidence(PhoneMedians(medians, tokens), confusions)


def stored_examples(
    work: Work, shard: str, results: list[Result]
) -> Iterator[tuple[Result, Example]]:
    arrays = read_arrays(work.file("evidence", shard))
    for result in (result for result in results if result.status != "error"):
        name = result.utterance.id
        parts = [arrays.get(f"recording/{name}/{key}") for key in ("phones", "positions", "values")]
        known = [part for part in parts if part is not None]
        blocks, rating = arrays[f"recording/{name}/blocks"], work.ratings.get(name, Rating())
        yield (
            result,
            Example(
                result.utterance.sitting, blocks, PhoneFacts(*known) if known else None, rating
            ),
        )
