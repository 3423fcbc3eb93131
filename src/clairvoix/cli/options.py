"""The options that choose a model and its settings, which several commands share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

if TYPE_CHECKING:
    from clairvoix.model import Model

_PATH = click.Path(path_type=Path)


def combined(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


model_options = combined(
    click.option("--model", type=_PATH, help="A model folder. [default: the English model]"),
    click.option("--config", type=_PATH, help="YAML: grammar weights, validation rules and more."),
    click.option(
        "--lexicon", type=_PATH, help="Your pronunciations: a word and its phones a line."
    ),
    click.option("--strict", is_flag=True, help="Plain forced alignment, without miscues."),
)


def chosen_model(
    model: Path | None,
    config: Path | None,
    lexicon: Path | None,
    strict: bool,
    keep: Literal["last", "best", "mean"] | None = None,
) -> "Model":
    from clairvoix.model import Model, load_model

    loaded = load_model(model, config)
    old = loaded.config
    new = replace(
        old,
        lexicon=str(lexicon) if lexicon else old.lexicon,
        grammar=replace(old.grammar, strict=strict or old.grammar.strict),
        reading=replace(old.reading, keep=keep or old.reading.keep),
    )
    return Model(loaded.folder, replace(loaded.card, config=new))
