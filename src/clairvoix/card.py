"""A model's card: what it is, and what it was trained on."""

from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

from clairvoix import __version__, parts
from clairvoix.config import Config
from clairvoix.data.files import read_json, write_json
from clairvoix.errors import UserError
from clairvoix.records import build

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Card:
    format_version: int
    synthetic: bool
    trained_on: dict[str, str]
    config: Config
    has_predictor: bool = False
    versions: dict[str, str] = field(default_factory=dict)  # Of the software that trained it.


def software_versions() -> dict[str, str]:
    return {"clairvoix": __version__} | {name: version(name) for name in ("torch", "numpy")}


def read_card(folder: Path) -> Card:
    if not (folder / parts.CARD).is_file():
        raise UserError(f"{folder} is not a model folder: it has no {parts.CARD}")
    plain = read_json(folder / parts.CARD)
    found = plain.get("format_version") if isinstance(plain, dict) else None
    if found != FORMAT_VERSION:
        remedy = "run its recipe again" if found == 1 else "it needs a newer clairvoix"
        raise UserError(f"{folder} has format version {found}, not {FORMAT_VERSION}; {remedy}")
    return build(Card, plain, parts.CARD)


def write_card(folder: Path, card: Card) -> None:
    """The card names no file of the machine that trained the model, nor that machine's engine."""
    portable = replace(
        card.config,
        language=parts.LANGUAGE,
        lexicon=None,
        labels=None,
        init=None,
        corpus={},
        search=replace(card.config.search, engine="auto"),
    )
    write_json(folder / parts.CARD, replace(card, config=portable))
