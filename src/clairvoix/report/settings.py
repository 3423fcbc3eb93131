"""What a user may choose about a report."""

from dataclasses import dataclass
from pathlib import Path

from clairvoix.errors import unknown


def wording_files() -> dict[str, Path]:
    """By language code."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("wordings/*.yaml"))}


def default_language(spoken: str) -> str:
    return spoken if spoken in wording_files() else "en"


def check_language(language: str | None) -> None:
    if language is not None and language not in wording_files():
        raise unknown("report language", language, wording_files())


@dataclass(frozen=True)
class ReportConfig:
    language: str | None = None  # None: the model's, if reports can be written in it.
    audio: bool = False

    def __post_init__(self) -> None:
        check_language(self.language)

    @property
    def formats(self) -> list[str]:
        """The further outputs that this asks for."""
        return ["audio"] if self.audio else []
