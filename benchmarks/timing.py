"""Times commands and functions, and lays the figures out as rows of one table.

Run as a script, this runs the command that follows and prints what it cost.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float  # The peak of the largest process.


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str = ""
    its_figure: str = ""
    ratio: str = ""


def compare_times(work: str, seconds: float, baseline: str, its_seconds: float) -> Row:
    ratio = f"{its_seconds / seconds:.1f}x as fast"
    return Row(work, format_seconds(seconds), baseline, format_seconds(its_seconds), ratio)


def format_seconds(seconds: float) -> str:
    if seconds < 1:
        return f"{1000 * seconds:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds:.0f} s"


def run_timed(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """A command that fails stops the benchmark: its time would mean nothing."""
    variables = {**os.environ, **(environment or {})}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
    # A child's peak memory starts from its parent's, so the parent must be a small process.
    timer = [sys.executable, __file__, *map(str, command)]
    run = subprocess.run(timer, env=variables, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{' '.join(timer[2:])} failed:\n{run.stderr[-2000:]}")
    return Cost(*json.loads(run.stdout))


def median_seconds(function: Callable[[], object], times: int) -> float:
    """After one call that is not counted."""
    function()
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - started)
    return median(seconds)


if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
    seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(json.dumps(Cost(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)))
    sys.exit(status != 0)
