"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

BAR_SECONDS, LINE_SECONDS = 2.0, 15.0


@contextmanager
def showing_progress(recordings: int, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of recordings that are done."""
    terminal, ended = sys.stderr.isatty(), threading.Event()
    done, started = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done
        done += count

    # A thread, so that the clock also runs during one long recording.
    def report() -> None:
        printed = False
        while not ended.wait(BAR_SECONDS if terminal else LINE_SECONDS):
            elapsed = time.monotonic() - started
            meter = tqdm.format_meter(done, recordings, elapsed, 79 * terminal, unit="file")
            print(meter, end="\r" if terminal else "\n", file=sys.stderr, flush=True)
            printed = True
        if printed and terminal:
            print(" " * 79, end="\r", file=sys.stderr, flush=True)

    reporter = threading.Thread(target=report, daemon=True)
    if shown:
        reporter.start()
    try:
        yield advance
    finally:
        ended.set()
        if shown:
            reporter.join()
