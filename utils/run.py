#!/usr/bin/env python3
"""Runs jobs on this machine, with the command line of Kaldi's run.pl and a log for each.

Usage: run.py [--max-jobs-run N] [--num-threads N] [--gpu N] [JOB=1:N] LOG COMMAND...

JOB becomes the job's number wherever it stands. No shell reads the command, so a path is only
ever a path. By default as many jobs run at once as the cores allow, or one with --gpu. Options
for a queue, such as --mem, are accepted and have no effect.
"""

import os
import time

from jobs import Job, Process, Request, launch

_POLL_SECONDS = 0.02


def run_here(request: Request) -> list[Job]:
    threads = request.count("num_threads")
    fitting = 1 if request.count("gpu") else max(1, _cores() // (threads or 1))
    places = request.count("max_jobs_run") or fitting
    waiting, failed = list(request.jobs), []
    running: list[Process] = []
    try:
        while waiting or running:
            while waiting and len(running) < places:
                running.append(Process(waiting.pop(0), threads))
            time.sleep(_POLL_SECONDS)
            for process in [process for process in running if not process.running]:
                running.remove(process)
                if process.finish():
                    failed.append(process.job)
    finally:
        for process in running:
            process.stop()
        for process in running:
            process.finish()
    return sorted(failed, key=lambda job: job.number)


def _cores() -> int:
    """Inside a queue's allocation, we may have only some of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


if __name__ == "__main__":
    launch(run_here, __doc__)
