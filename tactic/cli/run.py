"""`tactic run`: one method on one benchmark instance, or a sweep."""

import re
import sys
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from tactic.cli.summary import describe_job, describe_sweep, follow
from tactic.errors import InputError
from tactic.harness.application import Batch, run_application
from tactic.harness.config import folder_setting, hydra_values, resolved
from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.harness.running.cost import cpu_cost_warning
from tactic.harness.running.execution import Outcome
from tactic.harness.running.executors import choose_executor, launch
from tactic.harness.running.tracking import log_agent_run, under_agent
from tactic.harness.store import Store
from tactic.progress import showing_progress

SHOW, DRY_RUN = "--show", "--dry-run"
"""These two flags are ours. Hydra reads all the others."""
HYDRAS_FLAGS = ("cfg", "info", "package", "config-dir", "config-name", "config-path", "experimental-rerun")
"""Those of Hydra's flags that take a value, and so may be written as `--flag=value`."""


def main(argv: list[str]) -> int:
    """Run the command, and return its exit code."""
    command = _Command(show=SHOW in argv, dry_run=DRY_RUN in argv)
    try:
        run_application(
            [_without_dashes(word) for word in argv if word not in (SHOW, DRY_RUN)], command.handle
        )
    except InputError:
        # A tuner fails in the end if none of its trials has finished, and their causes say more.
        if not command.outcomes or any(outcome.record.status == "finished" for outcome in command.outcomes):
            raise
    return command.conclude()


@dataclass
class _Command:
    """This handles the batches of jobs that Hydra sends, and keeps their outcomes for the final summary."""

    show: bool
    dry_run: bool
    first: Batch | None = None
    out: Path | None = None
    outcomes: list[Outcome] = field(default_factory=list)

    def handle(self, batch: Batch) -> list[Record] | None:
        jobs, executor = batch.jobs, choose_executor(batch.cfg, batch.is_sweep)
        if self.first is None:
            self.first, self.out = batch, _output_folder(batch)
            for warning in filter(None, [*batch.warnings, cpu_cost_warning(jobs, batch.cfg)]):
                print(f"tactic: warning: {warning}", file=sys.stderr)
            if self.show:
                print(OmegaConf.to_yaml(_config(jobs[0])), end="")
        if self.show:
            return None
        if self.dry_run:
            for job in jobs:
                print(f"{'stored' if Store(job.store).result(job) else 'to run'}  {job.key}  {job.label}")
            return None
        if under_agent() and len(jobs) == 1:  # The agent's run is the job's run.
            jobs = [replace(jobs[0], tracking=replace(jobs[0].tracking, mode="disabled"))]
        with showing_progress(), closing(launch(jobs, executor)) as arriving:
            outcomes = follow(arriving, jobs) if batch.is_sweep else list(arriving)
        self.outcomes += outcomes
        return [outcome.record for outcome in outcomes]

    def conclude(self) -> int:
        if self.first is None or not self.outcomes:
            return 0
        if under_agent():
            log_agent_run(self.first.jobs[0], [outcome.record for outcome in self.outcomes])
        if self.first.is_sweep:
            print(describe_sweep(self.outcomes))
            return int(any(outcome.record.status != "finished" for outcome in self.outcomes))
        [outcome] = self.outcomes
        record = outcome.record
        if outcome.bad_input:
            raise InputError(record.cause)
        if record.status != "finished":
            print(f"tactic: the job {record.status.replace('_', ' ')}: {record.cause}", file=sys.stderr)
            return 1
        print(describe_job(outcome))
        if self.out is not None:
            _write_files(outcome, self.out)
        return 0


def _without_dashes(argument: str) -> str:
    """`wandb agent` writes an override as `--key=value`, and null as None."""
    match = re.fullmatch(r"--([+~]*\w[^=]*)=(.*)", argument, re.DOTALL)
    if not match or match[1] in HYDRAS_FLAGS:
        return argument
    return f"{match[1]}={'null' if match[2] == 'None' else match[2]}"


def _output_folder(batch: Batch) -> Path | None:
    with hydra_values(batch.cfg):
        if resolved(batch.cfg, "out") is None:
            return None
        out = folder_setting(batch.cfg, "out")
    if batch.is_sweep:
        raise InputError(
            "out= holds the files of a single job: leave out -m, or name the sweep's folder by store="
        )
    from tactic.outputs.result_folder import check_output_folder

    check_output_folder(out)
    return out


def _write_files(outcome: Outcome, out: Path) -> None:
    from tactic.outputs.findings import Findings
    from tactic.outputs.result_folder import write_outputs
    from tactic.outputs.summary import describe_files

    job, record = outcome.job, outcome.record
    instance = job.instance()
    run = {"config": _config(job), **record.environment}
    found = outcome.discovery or record.discovery()
    write_outputs(Findings.of(instance.table, found, truth=instance.truth, run=run, source=job.label), out)
    print(describe_files(out))


def _config(job: Job) -> dict[str, Any]:
    return {
        "choices": job.choices,
        "data": job.data,
        "method": job.method,
        "seed": job.seed,
        "split": job.split,
    }
