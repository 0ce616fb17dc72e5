"""The jobs that a store still lacks: in which order to run them, and about how long each will take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tactic.harness.job import Job
from tactic.harness.parts import build
from tactic.harness.store import Store

REFERENCE_COLUMNS = 10
FIXED_COLUMNS = {"sachs": 11, "syntren": 20, "asia": 8, "cancer": 5, "earthquake": 5, "survey": 6}


@dataclass(frozen=True, eq=False)
class EstimatedJob:
    """This is a job that has yet to run, with a guess at its time."""

    job: Job
    seconds: float


def schedule(jobs: Sequence[Job], costs: Mapping[str, Any]) -> list[EstimatedJob]:
    """Order the unfinished jobs and estimate their times. `costs` is the scale's `reproduce.seconds`.

    The jobs that start a static training come first, so that parallel workers do not wait for the same one.
    """
    training_first, others, trainings = [], [], set()
    for job in jobs:
        if Store(job.store).result(job):
            continue
        method, backbone = job.choices["method"], job.choices.get("backbone")
        d = job.data.get("d") or FIXED_COLUMNS.get(job.choices["data"], REFERENCE_COLUMNS)
        if method == "static" and (training := build(job.method, "method").training(d)) not in trainings:
            trainings.add(training)
            if not training.path_in(Store.shared_by(job).workspace_path("static", training)).exists():
                training_first.append(EstimatedJob(job, _cost(costs["static"], backbone, d)))
                continue
        trains = method in ("tactic", "supergraph", "posterior_tactic")
        seconds = _cost(costs["test_time"], backbone, d) if trains else costs["other"]
        others.append(EstimatedJob(job, seconds))
    return training_first + others


def _cost(by_backbone: Mapping[str | None, float], backbone: str | None, d: int) -> float:
    """A user's own backbone is guessed to be as slow as the slowest of ours."""
    return by_backbone.get(backbone, max(by_backbone.values())) * d / REFERENCE_COLUMNS


def duration(seconds: float) -> str:
    """Write a time in seconds, minutes or hours."""
    if seconds < 100:
        return f"{seconds:.2g} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
