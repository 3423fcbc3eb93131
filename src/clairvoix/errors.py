"""The error that users see as a message, never as a traceback."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """Something in the user's input or set-up; the message names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a mistyped name, suggesting the nearest known one."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from: {', '.join(choices)}"
    return UserError(f"unknown {kind} '{name}'; {hint}")
