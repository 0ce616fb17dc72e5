"""A process that runs job after job, and is replaced when one of them hangs or crashes it."""

import math
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, Protocol, TypeVar

from joblib.externals.loky import ProcessPoolExecutor, process_executor
from joblib.externals.loky.process_executor import ShutdownExecutorError

from tactic.collector import collect_seldom
from tactic.harness.running.machine import GPU_MEMORY, NEWER_GPU_MEMORY, Share

Result = TypeVar("Result")


class WorkerDied(Exception):
    """A worker ended by a crash or a signal, such as the one that the system sends when memory runs out."""


class Runner(Protocol):
    """A runner calls functions, here or in another process."""

    def set_environment(self, variables: Mapping[str, str]) -> None:
        """Set environment variables for the calls that follow."""

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Return the function's result, or raise TimeoutError or WorkerDied."""


class ThisProcess:
    """This runner serves a single job without a time limit. No process starts, and progress bars show."""

    def set_environment(self, variables: Mapping[str, str]) -> None:
        """Accept no variables, since the libraries here have read theirs already."""
        assert not variables, "a job with variables of its own needs a worker"

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function directly."""
        return function(*arguments)


class Worker:
    """This runner has a process of its own. It is started afresh, since JAX deadlocks after a fork."""

    def __init__(self, share: Share) -> None:
        self.share = share
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False
        self._variables: Mapping[str, str] = {}

    def set_environment(self, variables: Mapping[str, str]) -> None:
        """Replace the process if the variables differ, since libraries read them when they load."""
        if variables != self._variables:
            self._stop(kill=False)
            self._variables = variables

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function there. Once closed, raise CancelledError, for which the job is not at fault."""
        try:
            return self._started().submit(function, *arguments).result(timeout)
        except (TimeoutError, BrokenExecutor, ShutdownExecutorError) as error:
            self._stop(kill=True)
            if self._closed:
                raise CancelledError from error
            if isinstance(error, TimeoutError):
                raise
            exit_code = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
            raise WorkerDied(exit_code[1] if exit_code else " ".join(str(error).split())) from error

    def close(self, kill: bool) -> None:
        """End the process: at once with `kill`, and otherwise after its current call."""
        self._closed = True
        self._stop(kill)

    def _started(self) -> ProcessPoolExecutor:
        if self._closed:
            raise CancelledError
        pool = self._pool
        if pool is None:
            environment = {**self.share.environment, **self._variables}
            if NEWER_GPU_MEMORY in self._variables:
                environment[GPU_MEMORY] = ""
            pool = self._pool = ProcessPoolExecutor(1, env=environment)
            try:
                pool.submit(_settle, self.share, os.getpid()).result()
            except BrokenExecutor as error:
                if not any(
                    signal.Signals(number).name in str(error) for number in self.share.ignored_signals
                ):
                    raise
                self._stop(kill=True)  # The signal came before the process could ignore it.
                return self._started()
        return pool

    def _stop(self, kill: bool) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=kill)


def follow_parent(parent: int) -> None:
    """Set up a child process so that only the end of its `parent` ends it. Ctrl-C reaches every process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    collect_seldom()


def _settle(share: Share, parent: int) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, share.cores)
    follow_parent(parent)
    for number in share.ignored_signals:
        signal.signal(number, signal.SIG_IGN)
    # With psutil installed, loky takes 300 MB of growth for a leak, and importing JAX is that much. It would
    # replace this process by one that has neither these settings nor the compiled programs, and has no
    # public switch for that. The standard library's pool cannot set a worker's environment, or kill it.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf


def _exit_with(parent: int) -> None:
    """A parent that gets SIGKILL cannot stop its workers, so they watch it."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
