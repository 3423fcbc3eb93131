"""A corpus given as one table: a row per recording, with its text and what is known of it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from clairvoix.data.corpus import Corpus
from clairvoix.data.files import locate
from clairvoix.data.inputs import find_audio
from clairvoix.data.rating_columns import TRAITS, RatingColumns, agreed_traits
from clairvoix.data.ratings import Rating
from clairvoix.data.tables import Row, read_table
from clairvoix.data.utterance import Utterance
from clairvoix.errors import unknown

_COLUMNS = ("file", "text", "speaker", "session", "task", "set")
_HELD_OUT = {"": False, "train": False, "test": True, "reference": True}


@dataclass(frozen=True)
class TableLayout(RatingColumns):
    table: str = ""
    sheet: str | None = None
    audio_folder: str = ""  # From the table's folder. If set, audio there with no row is listed.
    unprompted_tasks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.table:
            raise ValueError("table must name a file")


def read_corpus_table(
    name: str, folder: Path, layout: TableLayout, rating_names: Collection[str] = ()
) -> Corpus:
    """`layout.table` counts from `folder`. A row that cannot be used keeps its problem."""
    layout.check_names(_COLUMNS, rating_names)
    path = folder / layout.table
    rows = read_table(path, [layout.column("file")], layout.sheet)
    if not rows:
        return Corpus(name, [], problems=[f"{path} lists no recording"])
    problems = layout.absent_columns(path, rows) + _unread_columns(path, rows, layout, rating_names)
    has_speakers = any(layout.cell(row, "speaker") for row in rows)
    if not has_speakers:
        problems.append(
            f"{path} names no speaker, so each recording counts as another person's; "
            "if someone has several, add a speaker column, or the results will look too good"
        )
    audio = path.parent / layout.audio_folder
    utterances = [_utterance(row, audio, layout, has_speakers) for row in rows]
    ratings = [layout.rating(row, rating_names, name, problems) for row in rows]
    if any(rating.overall for rating in ratings):
        problems += _unrated(path, utterances, ratings)
    if layout.audio_folder:
        listed = {Path(utterance.file).resolve() for utterance in utterances}
        unlisted = [file for file in find_audio(audio) if file.resolve() not in listed]
        problems += [f"{file} is left out: it has no row in {path}" for file in unlisted]
    return Corpus(name, utterances, _share_traits(path, utterances, ratings, problems), problems)


def _unread_columns(
    path: Path, rows: list[Row], layout: TableLayout, rating_names: Collection[str]
) -> list[str]:
    """Such a column may be a rating, or a speaker's name under another heading."""
    known = [*_COLUMNS, *TRAITS, *rating_names, *layout.columns.values()]
    known += [column for columns in layout.judges.values() for column in columns]
    filled = {column for row in rows for column, cell in row.cells.items() if column and cell}
    unread = ", ".join(sorted(filled - {column.lower() for column in known}))
    return [f"{path} has columns that the config gives no use: {unread}"] if unread else []


def _utterance(row: Row, audio: Path, layout: TableLayout, has_speakers: bool) -> Utterance:
    file, text, speaker, session, task, part = (layout.cell(row, name) for name in _COLUMNS)
    # This reads both kinds of slash. The folders stay in the id, since file names often repeat.
    written = PureWindowsPath(file or "no file")
    parts = [p for p in (*written.parent.parts, written.stem) if p not in (written.anchor, "..")]
    prompted = task.lower() not in map(str.lower, layout.unprompted_tasks)
    faults = {
        "names no file": not file,
        "names no speaker": has_speakers and not speaker,
        "has no text; if its task has none, add it to unprompted_tasks": prompted and not text,
        f"has an {unknown('set', part, filter(None, _HELD_OUT))}": part.lower() not in _HELD_OUT,
    }
    found = next((f"{row.place} {fault}" for fault, holds in faults.items() if holds), None)
    return Utterance(
        id="-".join(parts),
        file=str(locate(file, audio)),
        speaker=speaker or "-".join(parts),
        text=text if prompted else None,
        session=session,
        task=task,
        held_out=_HELD_OUT.get(part.lower(), False),
        problem=row.problem or found,
    )


def _unrated(path: Path, utterances: list[Utterance], ratings: list[Rating]) -> list[str]:
    rated = {(u.speaker, u.session) for u, r in zip(utterances, ratings, strict=True) if r.overall}
    unrated = {(u.speaker, u.session) for u in utterances if not u.problem} - rated
    return [f"{path}: {_who(*key)} has no rating" for key in sorted(unrated)]


def _share_traits(
    path: Path, utterances: list[Utterance], ratings: list[Rating], problems: list[str]
) -> dict[str, Rating]:
    sessions: dict[tuple[str, str], list[tuple[str, Rating]]] = {}
    for utterance, rating in zip(utterances, ratings, strict=True):
        sessions.setdefault((utterance.speaker, utterance.session), []).append(
            (utterance.id, rating)
        )
    shared: dict[str, Rating] = {}
    for key, own in sessions.items():
        traits = agreed_traits([r.traits for _, r in own], f"{path}: {_who(*key)}", problems)
        shared |= {name: replace(rating, traits=traits) for name, rating in own}
    return shared


def _who(speaker: str, session: str) -> str:
    return f"speaker {speaker}" + f", session {session}" * bool(session)
