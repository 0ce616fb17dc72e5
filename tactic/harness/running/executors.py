"""Choose where jobs run, from the settings of `hydra/launcher`, and see a list of jobs through."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TypeAlias

import psutil
from joblib import cpu_count
from omegaconf import DictConfig

from tactic.cores import usable_cores
from tactic.errors import InputError, check_at_least
from tactic.harness.config import hydra_values, resolved
from tactic.harness.job import Job
from tactic.harness.outdated import note_current
from tactic.harness.parts import checked
from tactic.harness.running.execution import Outcome
from tactic.harness.running.machine import divide_machine, visible_gpus
from tactic.harness.running.sweep import run_job, run_jobs
from tactic.harness.running.tracking import owes_run
from tactic.harness.running.worker import ThisProcess
from tactic.harness.store import Store

Executor: TypeAlias = Callable[[Sequence[Job]], Iterator[Outcome]]
"""An executor runs jobs, stores their records, and yields their outcomes in any order."""
LAUNCHERS = "hydra_plugins.tactic_launcher."
BYTES_A_WORKER = 10**9
"""A job of the paper's method needs about 0.8 GB."""


@dataclass(frozen=True)
class Workers:
    """This executor runs jobs in worker processes on this machine."""

    n_jobs: int
    """The number of workers. As in joblib, -1 is as many as the machine can serve, and -2 one fewer."""

    def __call__(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        """Yield the outcomes as they come."""
        return run_jobs(jobs, divide_machine(self.count(jobs), usable_cores()))

    def count(self, jobs: Sequence[Job]) -> int:
        """Return the number of workers for these jobs. By default, a job that trains gets a whole GPU."""
        wanted = self.n_jobs
        if wanted < 0:
            # Unlike the list of cores, joblib's count heeds a container's quota.
            wanted = min(cpu_count() + 1 + wanted, psutil.virtual_memory().available // BYTES_A_WORKER)
            if any(job.uses_jax for job in jobs) and (gpus := visible_gpus()):
                wanted = min(wanted, len(gpus))
        return max(min(wanted, len(jobs)), 1)


def in_this_process(jobs: Sequence[Job]) -> Iterator[Outcome]:
    """Run the jobs without a worker."""
    return (run_job(job, ThisProcess()) for job in jobs)


def choose_executor(cfg: DictConfig, is_sweep: bool) -> Executor:
    """Return the executor that `cfg.hydra.launcher` describes."""
    with hydra_values(cfg):
        settings = resolved(cfg.hydra, "launcher")
        needs_worker = is_sweep or cfg.timeout is not None or bool(cfg.hydra.job.env_set)
    kind = settings.pop("_target_").removeprefix(LAUNCHERS)
    if kind in ("SubmititLocalLauncher", "SubmititSlurmLauncher"):
        if find_spec("submitit") is None:
            raise InputError('submitit needs the slurm extra: pip install ".[slurm]"')
        from tactic.harness.running.cluster import Submitit

        check_at_least(1, jobs_per_task=checked(cfg.jobs_per_task, int, "jobs_per_task"))
        return Submitit("slurm" if kind == "SubmititSlurmLauncher" else "local", settings, cfg.jobs_per_task)
    # Any other launcher has already taken the job to where it should run.
    n_jobs = checked(settings["n_jobs"], int, "hydra.launcher.n_jobs") if kind == "WorkerLauncher" else 1
    if n_jobs == 0:
        raise InputError("hydra.launcher.n_jobs cannot be 0")
    return Workers(n_jobs) if needs_worker else in_this_process


def launch(jobs: Sequence[Job], executor: Executor) -> Generator[Outcome, None, None]:
    """Yield one outcome for each job. The executor gets only those that still need a worker."""
    waiting, stored = [], []
    for job in jobs:
        record = Store(job.store).result(job)
        if record is None or owes_run(job):
            waiting.append(job)
        else:
            stored.append(Outcome(job, record, reused=True))
    for folder in {job.store for job in waiting}:
        Store(folder).open()
    for folder in {job.store for job in jobs}:
        note_current(Store(folder), [job for job in jobs if job.store == folder])
    yield from stored
    if waiting:
        yield from executor(waiting)
