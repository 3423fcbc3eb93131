"""Assessment of read speech: alignment with miscues, validation, and explained scores."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = ["Comparison", "Results", "UserError", "align", "assess", "compare", "load_model"]

from clairvoix.errors import UserError

if TYPE_CHECKING:
    from clairvoix.api import Results, align, assess
    from clairvoix.comparison import Comparison, compare
    from clairvoix.model import load_model


def __getattr__(name: str) -> Any:
    """Torch takes seconds to import, so it waits until something needs it."""
    if name not in __all__:
        raise AttributeError(f"module 'clairvoix' has no attribute '{name}'")
    module = "comparison" if name in ("Comparison", "compare") else "api"
    return getattr(importlib.import_module(f"clairvoix.{module}"), name)
