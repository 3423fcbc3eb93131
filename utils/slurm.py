#!/usr/bin/env python3
"""Runs jobs as one Slurm job array, with the command line of Kaldi's slurm.pl and a log for each.

Usage: slurm.py [--config FILE] [--mem 4G] [--gpu N] [--num-threads N] [--max-jobs-run N]
                [JOB=1:N] LOG COMMAND...

The config, by default conf/slurm.conf, turns options into those of sbatch, and may define more.
Options with one dash, as in "-p short", go to sbatch as they are. No shell reads the command.
It waits for the jobs, and Ctrl-C cancels them.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jobs import Job, LaunchError, Process, Request, ended_well, launch, note, parse
from queue_config import submit_command

CONFIG = Path(__file__).resolve().parents[1] / "conf" / "slurm.conf"
_AS_TASK = "--as-task"
_FAILURES = set(
    "BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT".split()
)
_POLL_SECONDS = (0.2, 10.0)  # A young array is looked at often, an old one seldom.
_FILE_DELAY_SECONDS = 90  # A shared file system may take a minute to show another node's writes.
_PATIENCE_SECONDS = 60
_WHERE_SLURM_IS = ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT")


def run_on_slurm(request: Request) -> list[Job]:
    first = request.jobs[0].log.absolute()
    # The same log gives the same name, so we also find what a killed launcher left in the queue.
    name = f"clairvoix-{hashlib.sha256(os.fsencode(first)).hexdigest()[:12]}"
    command = _sbatch_command(request, name)
    _cancel(name)
    _wait(name)
    for job in request.jobs:
        job.log.parent.mkdir(parents=True, exist_ok=True)
        job.log.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(prefix=".slurm-", dir=first.parent) as remarks:
        try:
            answer = _call([*command, _output_to(remarks)], _task_script())
            array = answer.strip().partition(";")[0]
            states = _wait(name, array)
        except BaseException:
            _cancel(name)
            raise
        if not _FAILURES & set(states.values()):
            _wait_for_logs(request.jobs)
        failed = [job for job in request.jobs if not ended_well(job)]
        for job in failed:
            said = Path(remarks, str(job.number))
            note(job, *(said.read_text(errors="replace").splitlines() if said.exists() else []))
            state = states.get(str(job.number), "no longer listed")
            note(job, f"Slurm's job {array}_{job.number} is {state}.")
    return failed


def _sbatch_command(request: Request, name: str) -> list[str]:
    options = dict(request.options)
    config = Path(options.pop("config", CONFIG))
    limit = f"%{options.pop('max_jobs_run')}" if "max_jobs_run" in options else ""
    return [
        *submit_command(config, options),
        *request.queue_words,
        f"--array={request.jobs[0].number}-{request.jobs[-1].number}{limit}",
        f"--job-name={name}",
        "--export=ALL",  # Kaldi's configs export only PATH, as its jobs source path.sh again.
        "--parsable",
    ]


def _output_to(folder: str) -> str:
    """Has Slurm's own remarks, as on a time limit, go to a file named by the task's number."""
    # In a file's name sbatch replaces %a, and has no way to write a backslash.
    return "--output=/dev/null" if "\\" in folder else f"--output={folder.replace('%', '%%')}/%a"


def _task_script() -> bytes:
    """Each task reads our command line again, and runs the job that has its number."""
    words = [sys.executable, os.path.abspath(__file__), _AS_TASK, *sys.argv[1:]]
    script = f"#!/bin/sh\ncd {shlex.quote(os.getcwd())} && exec {shlex.join(words)}\n"
    # sbatch refuses a carriage return before a newline, even in quotes.
    return os.fsencode(script.replace("\r", "\r''"))


def _run_task(request: Request) -> int:
    (job,) = (job for job in request.jobs if job.number == int(os.environ["SLURM_ARRAY_TASK_ID"]))
    return Process(job, request.count("num_threads")).finish()


def _wait(name: str, array: str | None = None) -> dict[str, str]:
    """The last state of each task of the array, once no job of that name is left."""
    states: dict[str, str] = {}
    started, last_told = time.monotonic(), ""
    query = ["squeue", "--all", "--array", "--noheader", "--states=all", "--format=%F %K %T %r"]
    while True:
        try:
            tasks = [line.split(maxsplit=3) for line in _call(query + _ours(name)).splitlines()]
        except LaunchError as error:  # The controller may be restarting, while the jobs go on.
            news = f"Waiting for Slurm to answer: {error}"
        else:
            states |= {number: state for owner, number, state, _ in tasks if owner == array}
            active = [task[2:] for task in tasks if task[2] not in {"COMPLETED", *_FAILURES}]
            if not active:
                return states
            stuck = all(state == "PENDING" for state, _ in active)
            news = f"Waiting in Slurm's queue: {active[0][1]}" if stuck else last_told
        waited = time.monotonic() - started
        if news != last_told and waited > _PATIENCE_SECONDS:
            print(last_told := news, file=sys.stderr)
        time.sleep(min(max(waited / 10, _POLL_SECONDS[0]), _POLL_SECONDS[1]))


def _wait_for_logs(jobs: list[Job]) -> None:
    deadline = time.monotonic() + _FILE_DELAY_SECONDS
    for job in jobs:
        while not ended_well(job) and time.monotonic() < deadline:
            time.sleep(1)


def _cancel(name: str) -> None:
    _call(["scancel", "--quiet", *_ours(name)])


def _ours(name: str) -> list[str]:
    return [f"--user={os.getuid()}", f"--name={name}"]


def _call(command: list[str], script: bytes = b"") -> str:
    # Under sbatch, our own job's variables would pass for the new one's. Those of squeue and
    # scancel would hide jobs from us.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _WHERE_SLURM_IS or not name.startswith(("SLURM_", "SQUEUE_", "SCANCEL_"))
    }
    try:
        run = subprocess.run(command, input=script, capture_output=True, env=environment)
    except FileNotFoundError as error:
        raise LaunchError(f"{command[0]} is not installed; run this where Slurm is") from error
    if run.returncode:
        raise LaunchError(run.stderr.decode(errors="replace").strip())
    return run.stdout.decode(errors="replace")


if __name__ == "__main__":
    if sys.argv[1:2] == [_AS_TASK]:
        sys.exit(_run_task(parse(sys.argv[2:])))
    launch(run_on_slurm, __doc__)
