"""Runs one job on many groups of recordings, in parallel processes."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import torch

Group = TypeVar("Group")
Done = TypeVar("Done")

_worker_job: Callable[[Any], Any]


def map_in_workers(
    job: Callable[[Group], Done], groups: Sequence[Group], nj: int
) -> Iterator[Done]:
    """What `job` makes of each group, in their order."""
    workers = min(nj, len(groups), os.cpu_count() or 1)
    if workers <= 1 or torch.cuda.is_initialized():  # A forked process cannot use its parent's GPU.
        yield from map(job, groups)
        return
    # Once k2 has searched, a forked process would wait for ever on threads that it does not have.
    context = multiprocessing.get_context("spawn" if "k2" in sys.modules else None)
    with ProcessPoolExecutor(workers, context, _start_worker, (job,)) as pool:
        yield from pool.map(_work, groups)


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _worker_job
    torch.set_num_threads(1)  # OpenMP's threads do not survive a fork; asking for more would hang.
    _worker_job = job


def _work(group: Any) -> Any:
    return _worker_job(group)
