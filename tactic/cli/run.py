"""`tactic run`: one method on one benchmark instance, or a sweep."""

import argparse
import re
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from tactic.cli.summary import describe_job, describe_sweep, follow
from tactic.errors import InputError
from tactic.harness.config import config_folder, group_options, resolved
from tactic.harness.job import Job
from tactic.harness.planning import folder_setting, plan
from tactic.harness.running.execution import Outcome
from tactic.harness.running.launchers import choose_launcher, launch
from tactic.harness.running.tracking import log_agent_run, under_agent
from tactic.harness.store import Store
from tactic.progress import showing_progress

EXAMPLES = """examples:
  tactic run data=sachs method=tactic backbone=pair out=outputs/sachs
  tactic run -m mechanism=rff,linear method=pc,notears 'seed=range(10)' store=results/mine
  tactic run -m method=cam,score 'seed=range(50)' hydra/launcher=joblib hydra.launcher.n_jobs=2
"""


def main(argv: list[str]) -> int:
    options = _parser().parse_intermixed_args(list(map(_without_dashes, argv)))
    planned = plan(options.overrides, options.multirun)
    jobs, cfg = planned.jobs, planned.cfg
    if planned.warning:
        print(f"tactic: warning: {planned.warning}", file=sys.stderr)
    out = _output_folder(cfg, options.multirun)
    launcher = choose_launcher(cfg, options.multirun)
    if options.show:
        print(OmegaConf.to_yaml(_config(jobs[0])), end="")
        return 0
    if options.dry_run:
        for job in jobs:
            print(f"{'stored' if Store(job.store).result(job) else 'to run'}  {job.key}  {job.label}")
        return 0
    for_agent = under_agent()
    if for_agent and len(jobs) == 1:  # The agent's run is the job's run.
        jobs = [replace(jobs[0], tracking=replace(jobs[0].tracking, mode="disabled"))]
    with showing_progress(), closing(launch(jobs, launcher)) as arriving:
        outcomes = follow(arriving, jobs) if options.multirun else list(arriving)
    if for_agent:
        log_agent_run(planned.jobs, [outcome.record for outcome in outcomes])
    if options.multirun:
        print(describe_sweep(outcomes))
        return int(any(outcome.record.status != "finished" for outcome in outcomes))
    return _conclude(outcomes[0], out)


def _without_dashes(argument: str) -> str:
    """`wandb agent` writes an override as `--key=value`, and null as None."""
    match = re.fullmatch(r"--([+~]*\w[^=]*)=(.*)", argument, re.DOTALL)
    return f"{match[1]}={'null' if match[2] == 'None' else match[2]}" if match else argument


def _parser() -> argparse.ArgumentParser:
    groups = [
        f"  {group.name}: {', '.join(group_options(group.name))}"
        for group in sorted(config_folder().iterdir())
        if group.is_dir()
    ]
    parser = argparse.ArgumentParser(
        prog="tactic run",
        description="Score a method on a benchmark instance. Finished jobs are stored, not repeated.",
        epilog="\n".join([EXAMPLES, "groups:", *groups]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over lists, as in seed=0,1")
    parser.add_argument("--show", action="store_true", help="print the first job's settings; run nothing")
    parser.add_argument("--dry-run", action="store_true", help="list the jobs, stored or not; run nothing")
    return parser


def _output_folder(cfg: DictConfig, multirun: bool) -> Path | None:
    if resolved(cfg, "out") is None:
        return None
    if multirun:
        raise InputError(
            "out= holds the files of a single job: leave out -m, or name the sweep's folder by store="
        )
    from tactic.outputs.result_folder import check_output_folder

    out = folder_setting(cfg, "out")
    check_output_folder(out)
    return out


def _conclude(outcome: Outcome, out: Path | None) -> int:
    record = outcome.record
    if outcome.bad_input:
        raise InputError(record.cause)
    if record.status != "finished":
        print(f"tactic: the job {record.status.replace('_', ' ')}: {record.cause}", file=sys.stderr)
        return 1
    print(describe_job(outcome))
    if out is not None:
        _write_files(outcome, out)
        print(f"Files: {out}")
    return 0


def _write_files(outcome: Outcome, out: Path) -> None:
    from tactic.outputs.findings import Findings
    from tactic.outputs.result_folder import write_outputs

    job, record = outcome.job, outcome.record
    instance = job.instance()
    run = {"config": _config(job), **record.environment}
    found = outcome.discovery or record.discovery()
    write_outputs(Findings.of(instance.table, found, truth=instance.truth, run=run, source=job.label), out)


def _config(job: Job) -> dict[str, Any]:
    return {
        "choices": job.choices,
        "data": job.data,
        "method": job.method,
        "seed": job.seed,
        "split": job.split,
    }
