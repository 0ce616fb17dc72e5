"""Hand jobs to submitit: to Slurm, or to its local imitation. The tasks write to the store themselves."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

import submitit

from tactic.cores import usable_cores
from tactic.errors import InputError, UnavailableError
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.harness.running.execution import Outcome
from tactic.harness.running.machine import GPUS, Share, divide_machine
from tactic.harness.running.sweep import run_jobs
from tactic.harness.store import Store

ARRAY_LIMIT = 1000
"""Slurm's default MaxArraySize refuses more."""
POLL_SECONDS = 0.2
SQUEUE_SECONDS = 30
COMMON = (
    "name",
    "timeout_min",
    "cpus_per_task",
    "gpus_per_node",
    "tasks_per_node",
    "mem_gb",
    "nodes",
    "stderr_to_stdout",
)
"""The settings that submitit knows under these names. It knows the others with the prefix `slurm_`."""


class _Task(submitit.helpers.Checkpointable):
    """A task that Slurm pre-empts is queued again, and then skips the jobs that it has finished."""

    def __call__(self, jobs: Sequence[Job], share: Share | None) -> list[Outcome]:
        if share is None:
            [share] = divide_machine(1, usable_cores())
        elif os.environ.get(GPUS) == "":
            del os.environ[GPUS]  # A local task starts with every GPU hidden.
        # Slurm signals the workers too. Their death would pass for a crash, and stop the requeuing.
        warning = signal.Signals[f"SIG{submitit.JobEnvironment.USR_SIG}"]
        share = replace(share, ignored_signals=(signal.SIGTERM, warning))
        return [replace(outcome, discovery=None) for outcome in run_jobs(jobs, [share])]


@dataclass(frozen=True)
class Submitit:
    """This executor hands the jobs to submitit, several to a task."""

    cluster: Literal["local", "slurm"]
    settings: dict[str, Any]
    """The settings of `hydra.launcher`."""
    jobs_per_task: int

    def __call__(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        """Submit the jobs, and yield their outcomes as the tasks end."""
        size = self.jobs_per_task
        batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
        executor = self._executor(Store(jobs[0].store))
        return _on_slurm(executor, batches) if self.cluster == "slurm" else self._locally(executor, batches)

    def _executor(self, store: Store) -> Any:
        settings = {key: value for key, value in self.settings.items() if value is not None}
        store.scratch("submitit")  # The usual place of the logs, which git must ignore.
        folder = Path(settings.pop("submitit_folder")).expanduser()
        requeues = settings.pop("max_num_timeout", 0)
        try:
            executor = submitit.AutoExecutor(
                folder, self.cluster, **{f"{self.cluster}_max_num_timeout": requeues}
            )
        except RuntimeError as error:
            raise UnavailableError(f"cannot submit to {self.cluster}: {error}") from error
        executor.update_parameters(**{k if k in COMMON else f"slurm_{k}": v for k, v in settings.items()})
        return executor

    def _locally(self, executor: Any, batches: list[Sequence[Job]]) -> Iterator[Outcome]:
        """submitit would start every local task at once, so they are fed to it as cores come free."""
        cores = usable_cores()
        slots = len(cores) // (self.settings.get("cpus_per_task") or 1)
        free = divide_machine(max(min(slots, len(batches)), 1), cores)
        visible = {GPUS: os.environ[GPUS]} if GPUS in os.environ else {}  # submitit overwrites it.
        free = [replace(share, environment=visible | share.environment) for share in free]
        running: list[tuple[Any, Sequence[Job], Share]] = []
        while batches or running:
            while batches and free:
                batch, share = batches.pop(0), free.pop()
                running.append((executor.submit(_Task(), batch, share), batch, share))
            time.sleep(POLL_SECONDS)
            for entry in [entry for entry in running if entry[0].done()]:
                running.remove(entry)
                free.append(entry[2])
                yield from _collect(*entry[:2])


def _on_slurm(executor: Any, batches: list[Sequence[Job]]) -> Iterator[Outcome]:
    tasks = []
    try:
        for start in range(0, len(batches), ARRAY_LIMIT):
            part = batches[start : start + ARRAY_LIMIT]
            tasks += executor.map_array(_Task(), part, [None] * len(part))
    except submitit.core.utils.FailedJobError as error:
        raise InputError(f"Slurm refused the jobs: {error}") from error
    waiting = dict(zip(tasks, batches, strict=True))
    gone: set[Any] = set()
    for poll in count(1):
        for task in [task for task in waiting if task.paths.result_pickle.exists()]:
            yield from _collect(task, waiting.pop(task))
        if not waiting:
            return
        # submitit learns of a killed task only from sacct, and waits for ever where accounting is off.
        if poll % SQUEUE_SECONDS == 0 and (queued := _queued()) is not None:
            # A task must be missed twice, since a shared file system may show its result late.
            before, gone = gone, {task for task in waiting if task.job_id not in queued}
            for task in before & gone:
                yield from _lost(task, waiting.pop(task), timed_out=False)
        time.sleep(1)


def _queued() -> set[str] | None:
    """Return the user's tasks that are waiting or running, or None if Slurm does not answer."""
    command = ["squeue", "--me", "--all", "--array", "--noheader", "--format=%i"]
    # SQUEUE_STATES, SQUEUE_PARTITION and the like would hide tasks that are alive.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    answer = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return set(answer.stdout.split()) if answer.returncode == 0 else None


def _collect(task: Any, batch: Sequence[Job]) -> list[Outcome]:
    try:
        return task.results()[0]
    except (submitit.core.utils.UncompletedJobError, submitit.core.utils.FailedJobError) as error:
        return _lost(task, batch, timed_out="timed-out" in str(error))


def _lost(task: Any, batch: Sequence[Job], timed_out: bool) -> list[Outcome]:
    end = "ran out of time" if timed_out else "died, or was cancelled"
    cause = f"submitit task {task.job_id} {end}; its log says more"
    return [
        _salvaged(job, Record.unfinished(job, "timed_out" if timed_out else "failed", cause)) for job in batch
    ]


def _salvaged(job: Job, failure: Record) -> Outcome:
    """A task that died may have finished some of its jobs first."""
    store = Store(job.store)
    with store.lock(job.key):
        if record := store.result(job):
            return Outcome(job, record)
        store.save(job, failure)
    return Outcome(job, failure)
