"""One recording to process, and what may be wrong with it."""

from dataclasses import dataclass
from typing import NamedTuple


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

    @property
    def sitting(self) -> Sitting:
        return Sitting(self.speaker, self.session, self.task)
