"""Failures as a message and exit status 2."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from clairvoix.errors import UserError

_CPU_TORCH = (
    "torchaudio was built for CUDA, but torch is a CPU-only build. Install both from one source: "
    "pip install --force-reinstall torch torchaudio"
)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError, ImportError) as error:
        causes = f"{error} {error.__cause__}"
        if isinstance(error, ImportError) and "libc10_cuda" not in causes:
            raise
        print(f"error: {_CPU_TORCH if 'libc10_cuda' in causes else error}", file=sys.stderr)
        sys.exit(2)
