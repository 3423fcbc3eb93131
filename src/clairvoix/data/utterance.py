"""One recording to process, and what may be wrong with it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Sitting(NamedTuple):
    """One speaker doing one task in one session: the unit that speaker scores describe."""

    speaker: str
    session: str = ""
    task: str = ""


@dataclass(frozen=True)
class Utterance:
    id: str
    file: str
    speaker: str
    text: str | None = None  # None: the recording has no prompt.
    session: str = ""
    task: str = ""
    start: float = 0.0
    duration: float | None = None  # None: to the end of the file.
    channel: int | None = None  # None: the loudest one.
    held_out: bool = False  # Of a test set: nothing is fitted to it.
    problem: str | None = None  # Why it cannot be processed, once that is known.
    piped: bool = False  # `file` is a command that prints the audio, and the user has allowed it.

    @property
    def sitting(self) -> Sitting:
        return Sitting(self.speaker, self.session, self.task)


def by_sitting(
    items: Iterable[Item], utterance_of: Callable[[Item], Utterance]
) -> dict[Sitting, list[Item]]:
    groups: dict[Sitting, list[Item]] = {}
    for item in items:
        groups.setdefault(utterance_of(item).sitting, []).append(item)
    return groups
