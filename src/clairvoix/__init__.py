"""Assessment of read speech: alignment with miscues, validation, and explained scores."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "Results",
    "UserError",
    "align",
    "assess",
    "compare",
    "detect_concepts",
    "load_model",
]

from clairvoix.errors import UserError

if TYPE_CHECKING:
    from clairvoix.api import Results, align, assess
    from clairvoix.comparison import Comparison, compare
    from clairvoix.interpret.concepts import detect_concepts
    from clairvoix.model import load_model

_OUTSIDE_API = {
    "Comparison": "comparison",
    "compare": "comparison",
    "detect_concepts": "interpret.concepts",
}


def __getattr__(name: str) -> Any:
    """Torch takes seconds to import, so it waits until something needs it."""
    if name not in __all__:
        raise AttributeError(f"module 'clairvoix' has no attribute '{name}'")
    module = _OUTSIDE_API.get(name, "api")
    return getattr(importlib.import_module(f"clairvoix.{module}"), name)
