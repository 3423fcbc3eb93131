"""The error that users see as a message, never as a traceback."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_CPU_TORCH = (
    "torchaudio was built for CUDA, but torch is a CPU-only build. Install both from one source: "
    "pip install --force-reinstall torch torchaudio"
)


class UserError(Exception):
    """Something in the user's input or set-up; the message names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a mistyped name, suggesting the nearest known one."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from: {', '.join(choices)}"
    return UserError(f"unknown {kind} '{name}'; {hint}")


@contextmanager
def errors_as_messages() -> Iterator[None]:
    """A failure becomes a message and exit status 2."""
    try:
        yield
    except (UserError, OSError, ImportError) as error:
        causes = f"{error} {error.__cause__}"
        if isinstance(error, ImportError) and "libc10_cuda" not in causes:
            raise
        print(f"error: {_CPU_TORCH if 'libc10_cuda' in causes else error}", file=sys.stderr)
        sys.exit(2)
