"""One W&B run for each job, made from its stored record, so that W&B can fail without losing anything."""

import os
import shutil
import sys
import uuid
from pathlib import Path
from typing import Any

from tactic.files import write_atomically
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.harness.store import Store


def promise_run(job: Job) -> None:
    """Note that the job is owed a run. If logging fails or is killed, the next sweep finds the note."""
    if job.tracking.mode != "disabled" and not owes_run(job):
        try:
            Store(job.store).scratch("wandb")
            write_atomically(_note(job), f"{job.key}-{uuid.uuid4().hex[:6]}".encode())
        except OSError as error:
            print(f"tactic: warning: no W&B run for {job.label}: {error}", file=sys.stderr)


def owes_run(job: Job) -> bool:
    return job.tracking.mode != "disabled" and _note(job).exists()


def log_run(job: Job, record: Record) -> str | None:
    """Make the promised run. Returns the cause if W&B fails."""
    try:
        _log(job, record, _note(job).read_text())
        _note(job).unlink()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def _note(job: Job) -> Path:
    return job.store / "wandb" / "unlogged" / job.key


def _log(job: Job, record: Record, run_id: str) -> None:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    # Offline runs cannot resume, so the remains of an interrupted attempt would be a second run.
    for remains in (job.store / "wandb").glob(f"offline-run-*-{run_id}"):
        shutil.rmtree(remains)
    tracking = job.tracking
    run = wandb.init(
        id=run_id,
        name=job.label,
        group=tracking.study,
        job_type=record.choices.get("method"),
        project=tracking.project,
        entity=tracking.entity,
        mode=tracking.mode,
        resume="allow" if tracking.mode == "online" else None,
        dir=job.store,
        config={**record.settings, "choices": record.choices, "key": record.key},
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
        for name, trace in record.traces.items():
            _log_trace(run, name, trace)
        run.summary.update(_summary(record))
        exit_code = 0 if record.status == "finished" else 1
    finally:
        run.finish(exit_code=exit_code)


def _log_trace(run: Any, name: str, trace: dict[str, Any]) -> None:
    chains, axis = trace["chains"], f"{name}_step"
    series = [name] if len(chains) == 1 else [f"{name}/chain{index}" for index in range(len(chains))]
    for line in series:
        run.define_metric(line, step_metric=axis)
    for step, *values in zip(trace["steps"], *chains, strict=True):
        run.log({axis: step, **dict(zip(series, values, strict=True))})


def _summary(record: Record) -> dict[str, Any]:
    return {"status": record.status, "cause": record.cause, **record.figures()}
