"""Stage 1: what an importer found, checked and written as shards of Lhotse cuts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clairvoix.data.files import write_json, write_jsonl, write_text
from clairvoix.data.labels import add_labels
from clairvoix.data.manifests import to_cut, write_cuts
from clairvoix.data.ratings import Rating, within_scales
from clairvoix.data.utterance import Utterance, by_sitting
from clairvoix.errors import UserError
from clairvoix.recipe.progress import tell
from clairvoix.recipe.work import Contents, Work

_SHARD_SECONDS = 600
_SHOWN_PROBLEMS = 5


@dataclass(frozen=True)
class Corpus:
    name: str
    utterances: list[Utterance]


def write_manifests(
    work_dir: Path,
    train: Corpus,
    reference: Corpus,
    rated: Corpus,
    ratings: Mapping[str, Rating],
    problems: Iterable[str] = (),
) -> None:
    """Every importer ends with this. `ratings` is keyed by utterance id."""
    work = Work(work_dir)
    found = list(problems)
    shards, descriptions = [], {}
    for role, corpus in {"train": train, "reference": reference, "rated": rated}.items():
        checked = list(_check(corpus.utterances, needs_text=role != "rated"))
        found += [f"{utterance.id}: {utterance.problem}" for utterance, cut in checked if not cut]
        for number, shard in enumerate(_shard(checked), 1):
            name = f"{role}.{number}"
            write_cuts(work.file("cuts", name), [cut for _, cut in shard if cut])
            write_jsonl(work.file("unusable", name), [u for u, cut in shard if not cut])
            shards.append(name)
        usable = [(utterance, cut) for utterance, cut in checked if cut]
        if not usable:
            found.append(f"{corpus.name} has no usable recording for the {role} set")
            _report(work, found)
            raise UserError(found[-1])
        tell(f"{role}: {_describe(corpus.name, usable)}")
        descriptions[role] = _describe(
            corpus.name, [pair for pair in usable if not pair[0].held_out]
        )
    _check_speakers(train, reference, rated)
    allowed = {}
    for name, rating in ratings.items():
        allowed[name], faults = within_scales(rating, work.config.ratings)
        found += [f"{name}: {fault}; it is left out" for fault in faults]
    if work.config.labels:
        found += add_labels(Path(work.config.labels), allowed, {u.id for u in rated.utterances})
    write_json(work.root / "data" / "ratings.json", allowed, indent=None)
    write_json(work.root / "data" / "contents.json", Contents(shards, descriptions))
    _report(work, found)


def _check(utterances: list[Utterance], needs_text: bool) -> Iterator[tuple[Utterance, Any]]:
    """Each utterance with its cut, or with its problem and None."""
    counts, seen = Counter(utterance.id for utterance in utterances), Counter[str]()
    for utterance in utterances:
        seen[utterance.id] += 1
        try:
            if counts[utterance.id] > 1:
                problem = f"{utterance.file} shares the id '{utterance.id}' with another recording"
                utterance = replace(utterance, id=f"{utterance.id}~{seen[utterance.id]}")
                raise UserError(problem)
            if utterance.problem or (needs_text and not utterance.text):
                raise UserError(utterance.problem or f"{utterance.file} has no text")
            yield utterance, to_cut(utterance)
        except UserError as error:
            yield replace(utterance, problem=str(error)), None


def _shard(checked: list[tuple[Utterance, Any]]) -> Iterator[list[tuple[Utterance, Any]]]:
    """Shards hold whole sittings, since a sitting's medians cannot be merged from parts."""
    shard: list[tuple[Utterance, Any]] = []
    for sitting in by_sitting(checked, lambda pair: pair[0]).values():
        shard += sitting
        if sum(cut.duration for _, cut in shard if cut) >= _SHARD_SECONDS:
            yield shard
            shard = []
    if shard:
        yield shard


def _describe(name: str, usable: list[tuple[Utterance, Any]]) -> str:
    hours = sum(cut.duration for _, cut in usable) / 3600
    speakers = len({utterance.speaker for utterance, _ in usable})
    return f"{name} ({len(usable)} recordings, {speakers} speakers, {hours:.1f} h)"


def _check_speakers(train: Corpus, reference: Corpus, rated: Corpus) -> None:
    def speakers(utterances: Iterable[Utterance]) -> set[str]:
        return {utterance.speaker for utterance in utterances}

    for name in speakers(train.utterances) & speakers(reference.utterances):
        raise UserError(f"speaker {name} is in both the training and the reference set")
    sides = [speakers(u for u in rated.utterances if u.held_out == side) for side in (True, False)]
    for name in sides[0] & sides[1]:
        raise UserError(f"speaker {name} is both in the rated test set and outside it")


def _report(work: Work, problems: list[str]) -> None:
    path = work.root / "data" / "problems.txt"
    write_text(path, "".join(f"{problem}\n" for problem in problems))
    if problems:
        tell(
            "\n".join(
                [f"Problems: {len(problems)}; all are in {path}", *problems[:_SHOWN_PROBLEMS]]
            )
        )
