#!/usr/bin/env python3
"""Runs jobs on this machine, with the command line of Kaldi's run.pl and a log for each.

Usage: run.py [--max-jobs-run N] [--num-threads N] [JOB=1:N] LOG COMMAND...

JOB becomes the job's number wherever it stands. No shell reads the command, so a path is only
ever a path. Options for a queue, such as --mem and --gpu, are accepted and have no effect.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TAIL_LINES = 15


def run_job(log: Path, command: list[str], threads: int | None) -> int:
    log.parent.mkdir(parents=True, exist_ok=True)
    environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    started = time.time()
    with log.open("w", errors="backslashreplace") as file:
        print(f"# {shlex.join(command)}\n# Started at {time.ctime()}\n#", file=file, flush=True)
        try:
            status = subprocess.call(command, stdout=file, stderr=file, env=environment)
        except OSError as error:
            print(error, file=file)
            status = 127
        seconds = round(time.time() - started)
        print(
            f"# Ended (code {status}) at {time.ctime()}, elapsed time {seconds} seconds", file=file
        )
    return status


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--max-jobs-run", type=int, default=os.cpu_count())
    parser.add_argument("--num-threads", type=int)
    for ignored in ("--mem", "--gpu", "--config"):
        parser.add_argument(ignored)
    parser.add_argument("words", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    jobs = [options.words]
    if options.words and (array := re.fullmatch(r"(\w+)=(\d+)(?::(\d+))?", options.words[0])):
        numbers = range(int(array[2]), int(array[3] or array[2]) + 1)
        jobs = [[word.replace(array[1], str(n)) for word in options.words[1:]] for n in numbers]
    if not jobs or len(jobs[0]) < 2:
        parser.error("give at least one job, a log and a command")
    if len({job[0] for job in jobs}) < len(jobs):
        parser.error("each job needs its own log: put JOB in its name")
    with ThreadPoolExecutor(options.max_jobs_run) as pool:
        statuses = list(
            pool.map(lambda job: run_job(Path(job[0]), job[1:], options.num_threads), jobs)
        )
    failed = [job[0] for job, status in zip(jobs, statuses, strict=True) if status]
    if failed:
        tail = Path(failed[0]).read_text(errors="replace").splitlines()[3:][-TAIL_LINES:]
        print(f"{len(failed)} of {len(jobs)} jobs failed. The end of {failed[0]}:", file=sys.stderr)
        print(*(f"  {line.removeprefix('>> ')}" for line in tail), sep="\n", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
