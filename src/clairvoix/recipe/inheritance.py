"""Starting a recipe from a model folder."""

import shutil
from dataclasses import replace
from pathlib import Path

from clairvoix import parts
from clairvoix.card import read_card
from clairvoix.config import Config, InitConfig
from clairvoix.data.files import replacing
from clairvoix.errors import UserError

_NETWORKS = (parts.ALIGNER, parts.VALIDATOR, parts.CLASSIFIER)
_HEALTHY_SPEECH = (parts.REFERENCE, parts.DETECTORS, parts.HEALTHY, parts.STRUCTURE)
_KEPT = {"all": (), "reference": _NETWORKS, "scorer": _NETWORKS + _HEALTHY_SPEECH}


def with_initial_model(config: Config, init: InitConfig) -> Config:
    """The model's phone set and the shapes of its networks replace the recipe's."""
    folder = parts.ENGLISH if init.model == "english" else Path(init.model).absolute()
    old = read_card(folder).config
    shapes = {key: getattr(old.classifier, key) for key in ("fc1_rank", "encoder")}
    return replace(
        config,
        init=replace(init, model=str(folder)),
        language=str(folder / parts.LANGUAGE),
        lexicon=config.lexicon or str(folder / parts.LEXICON),
        aligner=replace(config.aligner, width=old.aligner.width),
        classifier=replace(config.classifier, **shapes),
        anps=old.anps if init.train == "scorer" else config.anps,
        structure=old.structure if init.train == "scorer" else config.structure,
    )


def initial_part(config: Config, name: str) -> Path | None:
    if not config.init:
        return None
    path = Path(config.init.model) / name
    if not path.is_file():
        raise UserError(f"the model {path.parent} has no {name} to start from")
    return path


def is_kept(config: Config, name: str) -> bool:
    return config.init is not None and name in _KEPT[config.init.train]


def inherit(config: Config, folder: Path, name: str) -> bool:
    """Copies a part that is not to be trained again, and says whether it was one."""
    if is_kept(config, name) and (source := initial_part(config, name)):
        with replacing(folder / name) as partial:
            shutil.copyfile(source, partial)
    return is_kept(config, name)
