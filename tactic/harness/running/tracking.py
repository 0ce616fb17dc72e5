"""One W&B run for each job, made from its stored record, so that W&B can fail without losing anything."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

from tactic.files import write_atomically
from tactic.harness.job import Job, Tracking
from tactic.harness.record import Record
from tactic.harness.store import Store

SWEEP_ID, RUN_ID = "WANDB_SWEEP_ID", "WANDB_RUN_ID"
AGENT_VARIABLES = (SWEEP_ID, RUN_ID, "WANDB_SWEEP_PARAM_PATH")
"""By these `wandb agent` hands its command one run."""


def promise_run(job: Job) -> None:
    """Note that the job is owed a run. If logging fails or is killed, the next sweep finds the note."""
    if job.tracking.mode != "disabled" and not owes_run(job):
        try:
            Store(job.store).scratch("wandb")
            write_atomically(_note(job), f"{job.key}-{uuid.uuid4().hex[:6]}".encode())
        except OSError as error:
            print(f"tactic: warning: no W&B run for {job.label}: {error}", file=sys.stderr)


def owes_run(job: Job) -> bool:
    """Tell whether the job has a record that has not yet been logged."""
    return job.tracking.mode != "disabled" and _note(job).exists()


def log_run(job: Job, record: Record) -> str | None:
    """Make the promised run. Return the cause if W&B fails."""
    try:
        _log(job, record, _note(job).read_text())
        _note(job).unlink()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def _note(job: Job) -> Path:
    return job.store / "wandb" / "unlogged" / job.key


@contextmanager
def opened_run(
    tracking: Tracking,
    folder: Path,
    name: str,
    job_type: str | None,
    config: dict[str, Any],
    run_id: str | None = None,
    failed: bool = False,
) -> Iterator[Any]:
    """Open a W&B run with its files under `folder`. It ends as failed after an exception too."""
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    run = wandb.init(
        id=run_id,
        name=name,
        group=tracking.study,
        job_type=job_type,
        project=tracking.project,
        entity=tracking.entity,
        mode=tracking.mode,
        resume="allow" if tracking.mode == "online" else None,
        dir=folder,
        config=config,
        reinit="create_new",
        # The run is opened after the work, so its console and system metrics would describe nothing.
        settings=wandb.Settings(
            silent=True,
            console="off",
            disable_git=True,
            x_disable_stats=True,
            x_disable_meta=True,
            x_save_requirements=False,
        ),
    )
    exit_code = 1
    try:
        yield run
        exit_code = int(failed)
    finally:
        run.finish(exit_code=exit_code)


def under_agent() -> bool:
    """Tell whether `wandb agent` started this command."""
    return bool(os.environ.get(SWEEP_ID))


def log_agent_run(job: Job, records: Sequence[Record]) -> None:
    """Fill the run that `wandb agent` waits for, stored jobs or not: with the one job, or with the means."""
    run_id = os.environ.get(RUN_ID)
    if job.tracking.mode == "disabled":
        return
    try:
        Store(job.store).scratch("wandb")
        if len(records) == 1:
            _log_record(job, records[0], run_id)
            return
        finished = [record.figures() for record in records if record.status == "finished"]
        keys, failed = {"keys": [record.key for record in records]}, len(finished) < len(records)
        with opened_run(
            job.tracking, job.store, f"mean of {len(records)} jobs", "mean", keys, run_id, failed
        ) as run:
            run.summary.update({"jobs": len(records), "finished": len(finished), **_means(finished)})
    except Exception as error:
        print(f"tactic: warning: W&B failed ({type(error).__name__}: {error})", file=sys.stderr)


def _means(figures: list[dict[str, Any]]) -> dict[str, float]:
    names = [
        name for name in (figures[0] if figures else ()) if all(f.get(name) is not None for f in figures)
    ]
    return {name: fmean(figure[name] for figure in figures) for name in names}


def _log(job: Job, record: Record, run_id: str) -> None:
    if under_agent():  # This is a worker. W&B would give all its runs the agent's id.
        for name in AGENT_VARIABLES:
            os.environ.pop(name, None)
    # Offline runs cannot resume, so the remains of an interrupted attempt would be a second run.
    for remains in (job.store / "wandb").glob(f"offline-run-*-{run_id}"):
        shutil.rmtree(remains)
    _log_record(job, record, run_id)


def _log_record(job: Job, record: Record, run_id: str | None) -> None:
    config = {**record.settings, "choices": record.choices, "key": record.key}
    kind, failed = record.choices.get("method"), record.status != "finished"
    with opened_run(job.tracking, job.store, job.label, kind, config, run_id, failed) as run:
        for name, trace in record.traces.items():
            _log_trace(run, name, trace)
        run.summary.update(_summary(record))


def _log_trace(run: Any, name: str, trace: dict[str, Any]) -> None:
    chains, axis = trace["chains"], f"{name}_step"
    series = [name] if len(chains) == 1 else [f"{name}/chain{index}" for index in range(len(chains))]
    for line in series:
        run.define_metric(line, step_metric=axis)
    for step, *values in zip(trace["steps"], *chains, strict=True):
        run.log({axis: step, **dict(zip(series, values, strict=True))})


def _summary(record: Record) -> dict[str, Any]:
    return {"status": record.status, "cause": record.cause, **record.figures()}
