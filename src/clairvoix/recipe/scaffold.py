"""A new recipe's folder, which may lie anywhere."""

import os
import shlex
import sys
from pathlib import Path

from clairvoix.data.files import read_text, write_text
from clairvoix.errors import UserError
from clairvoix.lang.language import built_in_languages, load_language

_PACKAGE = Path(__file__).resolve().parents[1]
_TEMPLATE = _PACKAGE / "template"
_FILES = "run.sh cmd.sh conf/recipe.yaml conf/quick.yaml data/healthy.csv data/assessed.csv".split()
_OWN_LANGUAGE = "language.yaml"
_STAGE_SCRIPT = '''\
"""Stage {number}. For a corpus that tables cannot describe, put your own code here."""

import sys
from pathlib import Path

from clairvoix.errors import errors_as_messages
from clairvoix.recipe.two_tables import {name}

with errors_as_messages():
    {name}(recipe=Path(__file__).parents[1], work=Path(sys.argv[1]))
'''


def toolkit_folder() -> Path:
    """Where steps/ and utils/ lie: in the checkout, or where setup.py has copied them."""
    return _PACKAGE / "toolkit" if (_PACKAGE / "toolkit").is_dir() else _PACKAGE.parents[1]


def make_recipe(folder: Path, language: str) -> None:
    load_language(language)
    texts = {name: read_text(_TEMPLATE / name) for name in _FILES}
    if language not in built_in_languages():
        texts[f"conf/{_OWN_LANGUAGE}"], language = read_text(Path(language)), _OWN_LANGUAGE
    texts["conf/recipe.yaml"] = texts["conf/recipe.yaml"].replace("@LANGUAGE@", language)
    texts["run.sh"] = texts["run.sh"].replace("@ENVIRONMENT@", shlex.quote(sys.prefix))
    for number, name in enumerate(("get_corpora", "import_corpora")):
        texts[f"local/{name}.py"] = _STAGE_SCRIPT.format(number=number, name=name)
    if taken := [name for name in texts if os.path.lexists(folder / name)]:
        raise UserError(f"{folder} already holds {', '.join(taken)}; choose another folder")
    for name, text in texts.items():
        write_text(folder / name, text)
    (folder / "run.sh").chmod(0o755)
