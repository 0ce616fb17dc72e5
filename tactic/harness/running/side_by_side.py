"""Spread many short calls over the machine's cores, while this process goes on with its own work."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from tactic.harness.running.worker import follow_parent

Name = TypeVar("Name")
Result = TypeVar("Result")


@contextmanager
def side_by_side(
    calls: Mapping[Name, Callable[[], Result]], per_process: int
) -> Iterator[Mapping[Name, Callable[[], Result]]]:
    """Start the calls in other processes, and give for each a function that waits for its result.

    `per_process` is the number of calls that repays starting a process. Where there is too little work for
    two, or only one core, the calls are given back as they are.
    """
    processes = min(cpu_count(), len(calls) // per_process)
    if processes < 2:
        yield calls
        return
    pool = ProcessPoolExecutor(processes, initializer=follow_parent, initargs=(os.getpid(),))
    try:
        yield {name: pool.submit(call).result for name, call in calls.items()}
    finally:
        pool.shutdown(kill_workers=True)
