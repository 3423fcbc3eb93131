"""The importer of C2SI and SpeeCOMco: recordings named by speaker, session and task, and a
spreadsheet with a row of ratings for each session."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clairvoix.data.corpus import Corpus
from clairvoix.data.files import read_text
from clairvoix.data.inputs import find_audio
from clairvoix.data.rating_columns import RatingColumns
from clairvoix.data.ratings import Rating, Traits
from clairvoix.data.tables import read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

Session = tuple[str, str]  # The speaker and the session, as `_key` spells them.
RECIPE = Path(__file__).parents[1]


@dataclass(frozen=True)
class ClinicalLayout(RatingColumns):
    audio: str = ""
    folder: str = ""
    workbook: str = ""
    sheet: str | None = None
    passages: dict[str, str] = field(default_factory=dict)
    prompts: str = "prompts.tsv"
    unprompted_tasks: list[str] = field(default_factory=list)
    ignored_tasks: list[str] = field(default_factory=list)
    held_out: bool = False

    def __post_init__(self) -> None:
        try:
            groups = re.compile(self.audio).groupindex
        except re.error as error:
            raise ValueError(f"audio is not a regular expression: {error}") from error
        if "speaker" not in groups:
            raise ValueError("audio needs a group named speaker, as in (?P<speaker>\\d+)")


def read_clinical(
    name: str, folder: Path, layout: ClinicalLayout, rating_names: Collection[str]
) -> Corpus:
    layout.check_names(("speaker", "session", "task"), rating_names)
    problems: list[str] = []
    utterances = list(_recordings(folder, layout, problems))
    by_session = _ratings(name, folder / layout.workbook, layout, rating_names, problems)
    recorded = {_session(u.speaker, u.session) for u in utterances}
    rated = {key for key, rating in by_session.items() if rating.overall}
    for lack, keys in (("rating", recorded - rated), ("audio", by_session.keys() - recorded)):
        problems += [f"{name}: speaker {s}, session {n} has no {lack}" for s, n in sorted(keys)]
    unrated = Rating(traits=Traits(corpus=name))
    ratings = {u.id: by_session.get(_session(u.speaker, u.session), unrated) for u in utterances}
    return Corpus(name, utterances, ratings, problems)


def _key(written: str) -> str:
    """File names pad their numbers with zeros, and spreadsheets do not."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", written).upper()


def _session(speaker: str, session: str) -> Session:
    return _key(speaker), _key(session or "1")


def _recordings(folder: Path, layout: ClinicalLayout, problems: list[str]) -> Iterator[Utterance]:
    passages = {task.upper(): read_text(RECIPE / path) for task, path in layout.passages.items()}
    table = folder / layout.prompts
    prompts = _prompts(table, problems) if table.exists() else {}
    spellings: dict[tuple[str, str], str] = {}
    for path in find_audio(folder / layout.folder):
        match = re.search(layout.audio, path.relative_to(folder).as_posix(), re.I)
        if not match:
            problems.append(f"{path} is left out: its name does not match the pattern 'audio'")
            continue
        parts = layout.defaults | {k: v.upper() for k, v in match.groupdict().items() if v}
        # One person spelt in two ways would be split as two, and stand on both sides of a test.
        speaker, session = (
            spellings.setdefault((part, _key(parts.get(part, ""))), parts.get(part, ""))
            for part in ("speaker", "session")
        )
        task = parts.get("task", "").upper()
        if task in map(str.upper, layout.ignored_tasks):
            continue
        item = _session(speaker, session), _key(task + parts.get("item", ""))
        text = prompts.get(item, passages.get(task))
        lacks_text = not text and task not in map(str.upper, layout.unprompted_tasks)
        yield Utterance(
            path.stem,
            str(path),
            speaker,
            text or None,
            session,
            task,
            held_out=layout.held_out,
            problem=f"{path} has no prompt in {table}" if lacks_text else None,
        )


def _prompts(table: Path, problems: list[str]) -> dict[tuple[Session, str], str]:
    """An item whose rows cannot be trusted gets an empty text, and not its task's passage."""
    prompts: dict[tuple[Session, str], str] = {}
    for row in read_table(table, ["speaker", "item", "text"]):
        item = _session(row.get("speaker"), row.get("session")), _key(row.get("item"))
        if prompts.setdefault(item, row.get("text")) != row.get("text") or row.problem:
            problems.append(row.problem or f"{row.place} gives another text to an earlier item")
            prompts[item] = ""
    return prompts


def _ratings(
    name: str, path: Path, layout: ClinicalLayout, names: Collection[str], problems: list[str]
) -> dict[Session, Rating]:
    rows = read_table(path, [layout.column("speaker")], layout.sheet)
    if not rows:
        raise UserError(f"{path} has no row below its header")
    problems += layout.absent_columns(path, rows)
    found: dict[Session, list[Rating]] = {}
    for row in rows:
        speaker = layout.cell(row, "speaker")
        if row.problem:
            problems.append(row.problem)
        elif speaker:
            session = _session(speaker, layout.cell(row, "session"))
            found.setdefault(session, []).append(layout.rating(row, names, name, problems))
        elif layout.rating(row, names, name, []).overall:
            problems.append(f"{row.place} is left out: it has ratings but no speaker")
    disputed = {key for key, own in found.items() if any(rating != own[0] for rating in own)}
    problems += [
        f"{name}: speaker {s}, session {n} has rows that disagree; none is used"
        for s, n in sorted(disputed)
    ]
    return {session: own[0] for session, own in found.items() if session not in disputed}
