"""The languages that a report can be written in."""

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
