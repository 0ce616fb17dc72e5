"""Divide this machine's cores and GPUs among workers."""

import math
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
GPUS = "CUDA_VISIBLE_DEVICES"
GPU_MEMORY, NEWER_GPU_MEMORY = "XLA_PYTHON_CLIENT_MEM_FRACTION", "XLA_CLIENT_MEM_FRACTION"
"""JAX refuses to start if both are set."""
USUAL_GPU_MEMORY = 0.75
"""The share of a GPU's memory that JAX takes for a single process."""


@dataclass(frozen=True)
class Share:
    """A share is one worker's part of the machine. JAX heeds the cores, other libraries the variables."""

    cores: tuple[int, ...]
    environment: dict[str, str]
    ignored_signals: tuple[int, ...] = ()
    """The signals that a scheduler sends to every process of a task, and that the parent answers."""


def visible_gpus() -> list[str]:
    """List the GPUs that a worker may use. JAX itself is not asked, since it would take their memory."""
    if GPUS in os.environ:
        return [gpu for gpu in os.environ[GPUS].split(",") if gpu not in ("", "-1")]
    if find_spec("jax_plugins") is None or shutil.which("nvidia-smi") is None:
        return []
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    return answer.stdout.split() if answer.returncode == 0 else []


def divide_machine(workers: int, cores: Sequence[int]) -> list[Share]:
    """Give each worker its own cores, and its part of one GPU."""
    if workers == 1:
        return [Share(tuple(cores), {})]
    gpus = visible_gpus()
    variable = NEWER_GPU_MEMORY if os.environ.get(NEWER_GPU_MEMORY) else GPU_MEMORY
    memory = float(os.environ.get(variable) or USUAL_GPU_MEMORY) / math.ceil(workers / max(len(gpus), 1))
    shares = []
    for index in range(workers):
        first, last = index * len(cores) // workers, (index + 1) * len(cores) // workers
        own = tuple(cores[first : max(last, first + 1)])
        environment = dict.fromkeys(THREAD_VARIABLES, str(len(own))) | {variable: f"{memory:.4f}"}
        if gpus:
            environment[GPUS] = gpus[index % len(gpus)]
        shares.append(Share(own, environment))
    return shares
