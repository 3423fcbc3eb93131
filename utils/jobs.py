"""What the launchers share: Kaldi's command line, a log for each job, and the report of failures.

It needs only the standard library, since launchers run before the environment exists.
"""

from __future__ import annotations

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

_TAIL_LINES = 15
_HEAD_LINES = 3
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_COUNTS = {"max_jobs_run": 1, "num_threads": 1, "gpu": 0}  # Each with its least value.


class LaunchError(Exception):
    """No job could start; the message says why."""


class Stopped(Exception):
    """Ctrl-C or another signal has asked the launcher to end."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass(frozen=True)
class Job:
    number: int
    log: Path
    command: list[str]


@dataclass(frozen=True)
class Request:
    options: dict[str, str]  # `--num-threads 2` is {"num_threads": "2"}.
    queue_words: list[str]  # Options with one dash, which are the queue's own.
    jobs: list[Job]

    def count(self, option: str) -> int | None:
        return int(self.options[option]) if option in self.options else None


def parse(arguments: Sequence[str]) -> Request:
    """Reads `[OPTIONS] [JOB=1:N] LOG COMMAND...`. As in Kaldi, options may also follow JOB=1:N."""
    words, options, queue_words = list(arguments), {}, []
    variable, numbers = "", range(1, 2)
    while len(words) > 1:
        if words[0].startswith("--"):
            name, equals, value = words.pop(0)[2:].partition("=")
            options[name.replace("-", "_")] = value if equals else words.pop(0)
        elif words[0].startswith("-"):
            queue_words += [words.pop(0), words.pop(0)]
        elif not variable and (array := re.fullmatch(r"(\w+)=(\d+)(?::(\d+))?", words[0])):
            variable, numbers = array[1], range(int(array[2]), int(array[3] or array[2]) + 1)
            del words[0]
        else:
            break
    for name, least in _COUNTS.items():
        value = options.get(name, str(least))
        if not value.isdecimal() or int(value) < least:
            raise LaunchError(f"--{name.replace('_', '-')} must be a whole number from {least}")
    if len(words) < 2 or not numbers:
        raise LaunchError("give at least one job, a log and a command; see --help")
    if len(numbers) > 1 and variable not in words[0]:
        raise LaunchError(f"each job needs its own log: put {variable} in its name")
    jobs = []
    for number in numbers:
        log, *command = (w.replace(variable, str(number)) if variable else w for w in words)
        jobs.append(Job(number, Path(log), command))
    return Request(options, queue_words, jobs)


class Process:
    """A job that runs on this machine, between the first and last lines of its log."""

    def __init__(self, job: Job, threads: int | None) -> None:
        self.job, self._started = job, time.time()
        self._child: subprocess.Popen[bytes] | None = None
        job.log.parent.mkdir(parents=True, exist_ok=True)
        job.log.write_bytes(b"")
        command = shlex.join(job.command).replace("\n", "\\n")
        note(job, command, f"Started at {time.ctime()} on {socket.gethostname()}", "")
        environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
        with job.log.open("ab") as log:
            try:
                # The job inherits the work folder's lock, and keeps it if the launcher is killed.
                self._child = subprocess.Popen(
                    job.command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    close_fds=False,
                )
            except OSError as error:
                note(job, str(error))

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def stop(self) -> None:
        if self._child:
            self._child.terminate()

    def finish(self) -> int:
        """Waits for the job, and gives its exit status as a shell would."""
        status = self._child.wait() if self._child else 127
        ending = f"code {status}"
        if status == -signal.SIGKILL:
            note(self.job, "The job was killed, which most often means that it ran out of memory.")
        if status < 0:
            ending, status = f"code {128 - status}; signal {-status}", 128 - status
        seconds = round(time.time() - self._started)
        note(self.job, f"Ended ({ending}) at {time.ctime()}, elapsed time {seconds} seconds")
        return status


def note(job: Job, *lines: str) -> None:
    with job.log.open("a", encoding="utf-8", errors="backslashreplace") as log:
        log.writelines(f"# {line}".rstrip() + "\n" for line in lines)


def read_log(job: Job) -> list[str]:
    return job.log.read_text("utf-8", "replace").splitlines() if job.log.exists() else []


def ended_well(job: Job) -> bool:
    return any("# Ended (code 0)" in line for line in read_log(job)[-1:])


def launch(run: Callable[[Request], list[Job]], usage: str | None) -> NoReturn:
    """A launcher's whole life. `run` returns the jobs that failed, and ends its jobs if Stopped."""
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(usage)
        sys.exit(0)
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _raise_stopped)
    try:
        request = parse(sys.argv[1:])
        failed = run(request)
    except (LaunchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except Stopped as stop:
        # A calling shell stops too only if we die of the signal.
        signal.signal(stop.number, signal.SIG_DFL)
        signal.raise_signal(stop.number)
        raise
    if failed:
        _report(failed, len(request.jobs))
    sys.exit(1 if failed else 0)


def _raise_stopped(number: int, _frame: object) -> None:
    for each in _STOP_SIGNALS:  # A second Ctrl-C must not cut the clearing up short.
        signal.signal(each, signal.SIG_IGN)
    raise Stopped(number)


def _report(failed: list[Job], total: int) -> None:
    lines = read_log(failed[0])
    tail = (lines[_HEAD_LINES:] or lines)[-_TAIL_LINES:]
    print(f"{len(failed)} of {total} jobs failed. The end of {failed[0].log}:", file=sys.stderr)
    print(*(f"  {line.removeprefix('>> ')}" for line in tail), sep="\n", file=sys.stderr)
