"""A process that runs job after job, and is replaced when one of them hangs or crashes it."""

import math
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from joblib.externals.loky import ProcessPoolExecutor, process_executor
from joblib.externals.loky.process_executor import ShutdownExecutorError

Result = TypeVar("Result")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
GPU_MEMORY = "XLA_PYTHON_CLIENT_MEM_FRACTION"


class WorkerDied(Exception):
    """By a crash or a signal, such as the one that the system sends when memory runs out."""


class Runner(Protocol):
    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """May raise TimeoutError or WorkerDied."""


class ThisProcess:
    """For a single job without a time limit: no process to start, and its progress bars show."""

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        return function(*arguments)


@dataclass(frozen=True)
class Share:
    """One worker's part of the machine. JAX heeds only CPU affinity, other libraries only the variables."""

    cores: tuple[int, ...]
    environment: dict[str, str]


def divide_machine(workers: int, cores: Sequence[int]) -> list[Share]:
    """Give each worker its own cores, and its part of one of the GPUs in CUDA_VISIBLE_DEVICES."""
    if workers == 1:
        return [Share(tuple(cores), {})]
    gpus = [gpu for gpu in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",") if gpu]
    # 0.75 is what JAX would take for a single process.
    memory = float(os.environ.get(GPU_MEMORY, 0.75)) / -(-workers // max(len(gpus), 1))
    shares = []
    for index in range(workers):
        first, last = index * len(cores) // workers, (index + 1) * len(cores) // workers
        own = tuple(cores[first : max(last, first + 1)])
        environment = dict.fromkeys(THREAD_VARIABLES, str(len(own))) | {GPU_MEMORY: f"{memory:.4f}"}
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

    def call(self, timeout: float | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Raises CancelledError once closed: the sweep is ending, and the job is not at fault."""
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
        self._closed = True
        self._stop(kill)

    def _started(self) -> ProcessPoolExecutor:
        if self._closed:
            raise CancelledError
        pool = self._pool
        if pool is None:
            pool = self._pool = ProcessPoolExecutor(1, env=self.share.environment)
            pool.submit(_settle, self.share.cores, os.getpid()).result()
        return pool

    def _stop(self, kill: bool) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=kill)


def _settle(cores: tuple[int, ...], parent: int) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, cores)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process; the parent answers it.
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
