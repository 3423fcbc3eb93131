"""The templates, and what all of them may use."""

import functools
import textwrap
from pathlib import Path
from urllib.parse import quote

import jinja2

from clairvoix.report import colours
from clairvoix.report.terms import Terms

# XML has no way to write a control character, not even escaped.
_UNWRITABLE = dict.fromkeys(set(range(32)) - {9, 10, 13}, "\ufffd")


def render(template: str, terms: Terms, **values: object) -> str:
    shared = {"terms": terms, "say": terms.say, "model": terms.model}
    return _environment().get_template(f"{template}.j2").render(shared | values)


@functools.cache  # Compiling the templates takes longer than assessing a sentence.
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_writable,
    )
    environment.globals |= {"colours": colours, "wrap": textwrap.wrap, "quote": quote}
    return environment


def _writable(value: object) -> object:
    return value.translate(_UNWRITABLE) if type(value) is str else value
