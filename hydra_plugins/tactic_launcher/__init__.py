"""TACTIC's launchers, as Hydra plug-ins.

Hydra's own launchers end a sweep at a crash, and cannot skip finished jobs. These receive a sweep's whole
batch, and hand it to the application, which checks every job before the first one runs. The three classes
only tell apart where the jobs run; `tactic.harness.running.executors` reads their settings.

Every Hydra program on the machine imports this package, so it imports nothing of TACTIC's.
"""

from collections.abc import Sequence
from typing import Any

from hydra.core.utils import JobReturn
from hydra.plugins.launcher import Launcher
from hydra.types import HydraContext
from omegaconf import DictConfig


class WorkerLauncher(Launcher):
    """This runs jobs in worker processes on this machine."""

    def __init__(self, **settings: Any) -> None:
        pass

    def setup(self, *, hydra_context: HydraContext, task_function: Any, config: DictConfig) -> None:
        """Join the sweep to `task_function`, which is a `tactic.harness.application.Task`."""
        self._task = task_function
        self._task.set_up_sweep(hydra_context, config)

    def launch(self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int) -> Sequence[JobReturn]:
        """Run the jobs that the store lacks, and return the objective of every job."""
        return self._task.launch(job_overrides, initial_job_idx)


class SubmititLocalLauncher(WorkerLauncher):
    """This runs jobs through submitit on this machine, as a rehearsal for Slurm."""


class SubmititSlurmLauncher(WorkerLauncher):
    """This runs jobs as a Slurm array."""
