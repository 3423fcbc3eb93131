"""How long each step of a finished recipe took, from its jobs' logs."""

import re
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from peers import training_record
from timing import Row, compare_times

from clairvoix.data.files import read_json

_STAGES_1_TO_4 = ("import_corpora", "make-lexicon", "compute-features", "train-aligner")
_TIME = r"(\w{3} \w{3} +\d+ [\d:]{8} \d{4})"


def recipe_rows(work: Path, mfa_model: Path | None) -> Iterator[Row]:
    steps = _step_seconds(work)
    for step, seconds in steps.items():
        yield Row(f"recipe, {step}", f"{seconds:.0f} s")
    if not steps.keys() >= set(_STAGES_1_TO_4):
        sys.exit(f"{work} has no logs of stages 1 to 4")
    title, seconds = "recipe, stages 1 to 4", sum(steps[step] for step in _STAGES_1_TO_4)
    if mfa_model and training_record(mfa_model).exists():
        peer = read_json(training_record(mfa_model))
        yield compare_times(title, seconds, f"mfa train, {peer['hours']:.2g} h", peer["seconds"])
    else:
        yield Row(title, f"{seconds:.0f} s", "mfa train", "not recorded")


def _step_seconds(work: Path) -> dict[str, float]:
    """From the start of a step's first job to the end of its last, in the order of the run.

    A log tells of the last attempt alone, so the run must not have been resumed.
    """
    times: dict[str, list[datetime]] = {}
    for log in (work / "log").glob("*.log"):
        text = log.read_text(errors="replace")
        span = re.search(rf"# Started at {_TIME}.*# Ended \(code 0\) at {_TIME}", text, re.DOTALL)
        if span is None:
            sys.exit(f"{log} is not the log of a job that one of our launchers saw end well")
        own = [datetime.strptime(time, "%a %b %d %H:%M:%S %Y") for time in span.groups()]
        times.setdefault(re.sub(r"\.\d+$", "", log.stem), []).extend(own)
    ordered = sorted(times.items(), key=lambda step: min(step[1]))
    return {step: (max(own) - min(own)).total_seconds() for step, own in ordered}
