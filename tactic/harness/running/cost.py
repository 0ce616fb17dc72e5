"""Warn before the published networks are trained without a GPU, which takes hours for a single job."""

from collections.abc import Sequence

from omegaconf import DictConfig

from tactic.harness.job import Job
from tactic.harness.running.machine import visible_gpus
from tactic.harness.store import Store

SECONDS_A_TABLE = 3.5
"""This is a rough guess at one core's time for the full-size AVICI's gradient on a table of 10 columns."""
STATIC_EPOCHS = 30
"""This is a rough guess at the number of epochs that a static training takes to reach its plateau."""


def cpu_cost_warning(jobs: Sequence[Job], cfg: DictConfig) -> str | None:
    """Say what the unfinished jobs at `scale=paper` will cost, unless they go to Slurm or to a GPU here."""
    if cfg.hydra.runtime.choices["hydra/launcher"] == "submitit_slurm":
        return None
    full_size = [job for job in jobs if job.choices.get("scale") == "paper" and _tables_trained_on(job)]
    waiting = [job for job in full_size if Store(job.store).result(job) is None]
    if not waiting or visible_gpus():
        return None
    hours = max(map(_tables_trained_on, waiting)) * SECONDS_A_TABLE / 3600
    return (
        f"scale=paper needs a GPU, and this machine has none. On a CPU a training takes about {hours:.2g} "
        f"core-hours, and {len(waiting)} of the jobs need one. scale=cpu takes seconds a job."
    )


def _tables_trained_on(job: Job) -> int:
    """Count the tables that pass through a transformer in the job's training."""
    if job.method.get("backbone", {}).get("_target_") not in ("tactic.parts.Avici", "tactic.parts.Sicl"):
        return 0
    if "train" in job.method:
        return job.method["train"]["steps"] * job.method["train"]["batch"]
    return job.method["instances"] * STATIC_EPOCHS if job.choices.get("method") == "static" else 0
