"""Kills the tiny recipe at random moments, and checks that it resumes to the same results."""

import argparse
import contextlib
import fcntl
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[1]
_KILLS_PER_RUN = 10


def start(work: Path) -> subprocess.Popen:
    command = [_ROOT / "run.sh", "--config", _ROOT / "conf/tiny.yaml", "--work-dir", work]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)


def finish(work: Path) -> dict[str, bytes]:
    """Runs to the end, and returns the results and the model."""
    run = start(work)
    run.communicate()
    if run.returncode:
        sys.exit("the recipe failed")
    paths = [*work.glob("model/[!.]*"), *work.glob("results/*.csv"), *work.glob("results/*.jsonl")]
    return {path.name: path.read_bytes() for path in [*paths, work / "RESULTS.md"]}


def kill_after(work: Path, seconds: float) -> str | None:
    """The stage that was running; None if the recipe ended first."""
    run = start(work)
    with contextlib.suppress(subprocess.TimeoutExpired):
        run.wait(seconds)
        return None
    os.killpg(run.pid, signal.SIGKILL)
    stages = [line for line in run.communicate()[0].splitlines() if "] Stage " in line]
    for lock in work.glob("**/.lock"):  # They are free once every process has died.
        with lock.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
    return stages[-1].split("] ")[1] if stages else "the start"


def fill_disk_during(work: Path, awaited: str) -> None:
    run, ballast = start(work), work.parent / "ballast"
    while run.poll() is None and not (work / awaited).exists():
        time.sleep(0.05)
    with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
        while run.poll() is None:
            file.write(bytes(2**20))
    run.communicate()
    ballast.unlink()
    if run.returncode == 0:
        sys.exit("the disk did not fill")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path, help="an empty folder to work in")
    options.add_argument("--kills", type=int, default=20)
    options.add_argument("--fill", action="store_true", help="also fill its disk, a small tmpfs")
    arguments = options.parse_args()
    work, rng = arguments.folder.resolve() / "work", random.Random(0)
    if work.exists():
        sys.exit(f"{work} exists")
    started = time.monotonic()
    expected = finish(work)
    longest = 3 * (time.monotonic() - started) / _KILLS_PER_RUN
    kills, fill = 0, arguments.fill
    while kills < arguments.kills:
        shutil.rmtree(work)
        if fill:
            fill_disk_during(work, "progress/3.json")
            print("The disk filled during stage 3.")
            fill = False
        while kills < arguments.kills and (stage := kill_after(work, rng.uniform(0.5, longest))):
            kills += 1
            print(f"Kill {kills}: {stage}", flush=True)
        found = finish(work)
        if differing := [name for name in expected if found.get(name) != expected[name]]:
            sys.exit(f"these differ: {', '.join(differing)}")
        print(f"All {len(expected)} files are the same, byte for byte.", flush=True)


if __name__ == "__main__":
    main()
