"""A process that runs job after job, and is replaced when one of them hangs or crashes it."""

import math
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from joblib.externals.loky import ProcessPoolExecutor, process_executor
from joblib.externals.loky.process_executor import ShutdownExecutorError

from tactic.harness.running.import_clock import TICK, ImportClock, keep_clock

Result = TypeVar("Result")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
GPU_MEMORY, NEWER_GPU_MEMORY = "XLA_PYTHON_CLIENT_MEM_FRACTION", "XLA_CLIENT_MEM_FRACTION"
"""JAX refuses to start if both are set."""
IMPORT_SECONDS = 300
"""Beyond this an import is taken to hang, and counts against the time limit."""


class WorkerDied(Exception):
    """By a crash or a signal, such as the one that the system sends when memory runs out."""


class Runner(Protocol):
    def set_environment(self, variables: Mapping[str, str]) -> None:
        """For the calls that follow."""

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """May raise TimeoutError or WorkerDied."""


class ThisProcess:
    """For a single job without a time limit: no process to start, and its progress bars show."""

    def set_environment(self, variables: Mapping[str, str]) -> None:
        assert not variables, "a job with variables of its own needs a worker"

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        return function(*arguments)


@dataclass(frozen=True)
class Share:
    """One worker's part of the machine. JAX heeds only CPU affinity, other libraries only the variables."""

    cores: tuple[int, ...]
    environment: dict[str, str]
    ignored_signals: tuple[int, ...] = ()
    """Those that a scheduler sends to every process of a task, and that the parent answers."""


def divide_machine(workers: int, cores: Sequence[int]) -> list[Share]:
    """Give each worker its own cores, and its part of one of the GPUs in CUDA_VISIBLE_DEVICES."""
    if workers == 1:
        return [Share(tuple(cores), {})]
    gpus = [gpu for gpu in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",") if gpu]
    # 0.75 is what JAX would take for a single process.
    variable = NEWER_GPU_MEMORY if os.environ.get(NEWER_GPU_MEMORY) else GPU_MEMORY
    memory = float(os.environ.get(variable) or 0.75) / -(-workers // max(len(gpus), 1))
    shares = []
    for index in range(workers):
        first, last = index * len(cores) // workers, (index + 1) * len(cores) // workers
        own = tuple(cores[first : max(last, first + 1)])
        environment = dict.fromkeys(THREAD_VARIABLES, str(len(own))) | {variable: f"{memory:.4f}"}
        if gpus:
            environment["CUDA_VISIBLE_DEVICES"] = gpus[index % len(gpus)]
        shares.append(Share(own, environment))
    return shares


class Worker:
    """The process is started afresh, not forked, since JAX deadlocks after a fork."""

    def __init__(self, share: Share) -> None:
        self.share = share
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False
        self._variables: Mapping[str, str] = {}
        self._clock: ImportClock | None = None

    def set_environment(self, variables: Mapping[str, str]) -> None:
        """Libraries read their variables when they load, so other values need another process."""
        if variables != self._variables:
            self._stop(kill=False)
            self._variables = variables

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Raises CancelledError once closed: the sweep is ending, and the job is not at fault."""
        try:
            pool = self._started()
            if timeout is None:
                return pool.submit(function, *arguments).result()
            if (clock := self._clock) is None:
                clock = self._clock = ImportClock()
                pool.submit(keep_clock, clock.path).result()
            earlier = clock.read()[0]
            return self._result_within(timeout, pool.submit(function, *arguments), clock, earlier)
        except (TimeoutError, BrokenExecutor, ShutdownExecutorError) as error:
            self._stop(kill=True)
            if self._closed:
                raise CancelledError from error
            if isinstance(error, TimeoutError):
                raise
            exit_code = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
            raise WorkerDied(exit_code[1] if exit_code else " ".join(str(error).split())) from error

    def close(self, kill: bool) -> None:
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

    def _result_within(
        self, timeout: float, future: Future[Result], clock: ImportClock, earlier: float
    ) -> Result:
        """`earlier` is the clock's time before the call."""
        start, left = time.monotonic(), timeout
        while not wait([future], max(left, TICK)).done and not self._closed:
            seconds, importing = clock.read()
            elapsed = time.monotonic() - start
            left = timeout + min(seconds - earlier, IMPORT_SECONDS) - elapsed
            if left <= 0 and not (importing and elapsed < timeout + IMPORT_SECONDS):
                break
        return future.result(0)

    def _stop(self, kill: bool) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=kill)
        clock, self._clock = self._clock, None
        if clock is not None:
            clock.close()


def _settle(share: Share, parent: int) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, share.cores)
    for number in (signal.SIGINT, *share.ignored_signals):  # Ctrl-C too reaches every process.
        signal.signal(number, signal.SIG_IGN)
    # With psutil installed, loky takes 300 MB of growth for a leak, and importing JAX is that much. It would
    # replace this process by one that has neither these settings nor the compiled programs, and has no
    # public switch for that. The standard library's pool cannot set a worker's environment, or kill it.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A parent that gets SIGKILL cannot stop its workers, so they watch it."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
