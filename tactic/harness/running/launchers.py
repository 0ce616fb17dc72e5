"""Where jobs run. The choice and its settings are Hydra's `hydra/launcher`.

Hydra's own launchers compose each job again in the worker, from YAML that may have changed, and end a sweep
at a crash. So their libraries are driven from here, with jobs that are already resolved.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from omegaconf import DictConfig, OmegaConf

from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.harness.config import resolved
from tactic.harness.job import Job
from tactic.harness.outdated import note_current
from tactic.harness.parts import checked
from tactic.harness.running.execution import Outcome
from tactic.harness.running.sweep import run_job, run_jobs
from tactic.harness.running.tracking import owes_run
from tactic.harness.running.worker import ThisProcess, divide_machine
from tactic.harness.store import Store

Launcher: TypeAlias = Callable[[Sequence[Job]], Iterator[Outcome]]
HYDRAS_FOLDERS = ("${hydra.sweep.dir}/.submitit/%j", "multirun/${now:%Y-%m-%d}/${now:%H-%M-%S}")
"""The defaults of `submitit_folder` and `hydra.sweep.dir`. Where they stand, the logs go into the store."""


@dataclass(frozen=True)
class Local:
    workers: int

    def __call__(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        return run_jobs(jobs, divide_machine(min(self.workers, len(jobs)), usable_cores()))


def in_this_process(jobs: Sequence[Job]) -> Iterator[Outcome]:
    return (run_job(job, ThisProcess()) for job in jobs)


def choose_launcher(cfg: DictConfig, multirun: bool) -> Launcher:
    """`cfg` includes Hydra's own settings."""
    name, node = cfg.hydra.runtime.choices["hydra/launcher"], cfg.hydra.launcher
    kind = node["_target_"].rpartition(".")[2]
    if kind == "BasicLauncher":
        return Local(1) if multirun or cfg.timeout is not None or cfg.hydra.job.env_set else in_this_process
    if kind == "JoblibLauncher":
        if node.n_jobs == 0 or node.timeout is not None:
            raise InputError(
                "hydra.launcher.n_jobs cannot be 0, and a job's time limit is set by timeout=SECONDS"
            )
        return Local(node.n_jobs if node.n_jobs > 0 else max(len(usable_cores()) + 1 + node.n_jobs, 1))
    if kind in ("LocalLauncher", "SlurmLauncher"):
        from tactic.harness.running.cluster import Submitit

        if checked(cfg.jobs_per_task, int, "jobs_per_task") < 1:
            raise InputError(f"jobs_per_task must be at least 1, not {cfg.jobs_per_task}")
        return Submitit(
            "slurm" if kind == "SlurmLauncher" else "local", _submitit_settings(cfg), cfg.jobs_per_task
        )
    raise InputError(f"hydra/launcher={name} is not supported: use joblib, submitit_local or submitit_slurm")


def launch(jobs: Sequence[Job], launcher: Launcher) -> Generator[Outcome, None, None]:
    """One outcome for each job. The launcher gets only those that still need a worker."""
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
        yield from launcher(waiting)


def _submitit_settings(cfg: DictConfig) -> dict[str, Any]:
    settings = resolved(cfg.hydra, "launcher")
    del settings["_target_"]
    written: Any = OmegaConf.to_container(cfg.hydra)
    if (written["launcher"]["submitit_folder"], written["sweep"]["dir"]) == HYDRAS_FOLDERS:
        del settings["submitit_folder"]
    return settings
