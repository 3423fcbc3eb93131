"""The importer of C2SI: recordings by speaker, session and task, and the workbook of ratings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clairvoix.data.files import read_text
from clairvoix.data.inputs import find_audio
from clairvoix.data.ratings import Rating
from clairvoix.data.tables import read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import UserError

Session = tuple[str, str]  # The speaker and the session.
_RECIPE = Path(__file__).parents[1]


@dataclass(frozen=True)
class C2siLayout:
    audio: str
    folder: str
    workbook: str
    sheet: str
    speaker_column: str
    session_column: str
    columns: dict[str, str]
    passages: dict[str, str]
    prompts: str
    unprompted_tasks: list[str]
    ignored_tasks: list[str]


def read_c2si(
    folder: Path, layout: C2siLayout, problems: list[str]
) -> tuple[list[Utterance], dict[str, Rating]]:
    utterances = list(_recordings(folder, layout, problems))
    by_session = _ratings(folder / layout.workbook, layout, problems)
    recorded = {(utterance.speaker, utterance.session) for utterance in utterances}
    for lack, sessions in (
        ("rating", recorded - by_session.keys()),
        ("audio", by_session.keys() - recorded),
    ):
        problems += [f"speaker {s}, session {n} has no {lack}" for s, n in sorted(sessions)]
    rated = [u for u in utterances if (u.speaker, u.session) in by_session]
    return utterances, {u.id: by_session[u.speaker, u.session] for u in rated}


def _session(speaker: str, session: str) -> Session:
    """File names pad these numbers with zeros, and the workbook does not."""
    return speaker.removesuffix(".0").zfill(6), (session.removesuffix(".0") or "1").zfill(2)


def _recordings(folder: Path, layout: C2siLayout, problems: list[str]) -> Iterator[Utterance]:
    passages = {task: read_text(_RECIPE / path) for task, path in layout.passages.items()}
    table, columns = folder / layout.prompts, ["speaker", "session", "item", "text"]
    prompts = {
        (_session(row.get("speaker"), row.get("session")), row.get("item").upper()): row.get("text")
        for row in (read_table(table, columns) if table.exists() else [])
    }
    for path in find_audio(folder / layout.folder):
        match = re.search(layout.audio, path.as_posix(), re.I)
        if not match:
            problems.append(f"{path} is left out: its name does not match corpus.c2si.audio")
            continue
        session, task = _session(match["speaker"], match["session"]), match["task"].upper()
        text = prompts.get((session, task + match["item"])) or passages.get(task)
        lacks_text = text is None and task not in layout.unprompted_tasks
        problem = f"{path} has no prompt in {table}" if lacks_text else None
        if task not in layout.ignored_tasks:
            yield Utterance(
                path.stem, str(path), session[0], text, session[1], task, problem=problem
            )


def _ratings(workbook: Path, layout: C2siLayout, problems: list[str]) -> dict[Session, Rating]:
    columns = [layout.speaker_column, layout.session_column, *layout.columns.values()]
    found: dict[Session, list[Rating]] = {}
    for row in read_table(workbook, columns, layout.sheet):
        if not row.get(layout.speaker_column):
            continue
        overall = {}
        for name, column in layout.columns.items():
            try:
                if (value := row.number(column)) is not None:
                    overall[name] = value
            except UserError as error:
                problems.append(str(error))
        session = _session(row.get(layout.speaker_column), row.get(layout.session_column))
        found.setdefault(session, []).append(Rating(overall))
    disputed = {key for key, rows in found.items() if any(row != rows[0] for row in rows)}
    problems += [
        f"speaker {s}, session {n} has rows that disagree; none is used"
        for s, n in sorted(disputed)
    ]
    return {session: rows[0] for session, rows in found.items() if session not in disputed}
