"""`tactic reproduce`: run what the paper's tables and figures still lack, then build them."""

import argparse
import sys
from collections import Counter
from contextlib import closing

from tactic.cli.summary import follow
from tactic.errors import InputError
from tactic.harness.config import folder_setting, hydra_values, resolved
from tactic.harness.outdated import note_current
from tactic.harness.running.cost import cpu_cost_warning
from tactic.harness.running.executors import choose_executor, launch
from tactic.harness.store import Store
from tactic.progress import showing_progress
from tactic.studies.definition_files import GROUPS, experiment_names, is_definition, load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.schedule import duration, schedule

EXAMPLES = """examples:
  tactic reproduce table4 --dry-run
  tactic reproduce all scale=smoke
  tactic reproduce my_table.yaml plugins=DIR
  tactic reproduce all store=results

Finished jobs are stored, so the same command resumes. The files go to out=DIR, or to report/ in the store.
"""


def main(argv: list[str]) -> int:
    """Run the command, and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="tactic reproduce",
        description="Run the jobs that the store lacks, and build the paper's tables and figures, or yours.",
        epilog=f"{EXAMPLES}\nnames:\n" + "\n".join(f"  {name}" for name in [*GROUPS, *experiment_names()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "words", nargs="*", metavar="NAME|FILE.yaml|KEY=VALUE", help="experiments, your own, and overrides"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="list the jobs with a time estimate; run nothing"
    )
    options = parser.parse_intermixed_args(argv)
    experiments = load_experiments([word for word in options.words if is_definition(word)])
    if not experiments:
        raise InputError("name what to reproduce, such as table4, figure2, all or FILE.yaml")
    grid_jobs = GridJobs([word for word in options.words if not is_definition(word)])
    jobs, cfg = grid_jobs.all_jobs(experiments), grid_jobs.cfg
    for warning in filter(None, [grid_jobs.warning(), cpu_cost_warning(jobs, cfg)]):
        print(f"tactic: warning: {warning}", file=sys.stderr)
    with hydra_values(cfg):
        store = jobs[0].store if jobs else folder_setting(cfg, "store")
        out = store / "report" if resolved(cfg, "out") is None else folder_setting(cfg, "out")
    if out.exists() and not out.is_dir():
        raise InputError(f"out={out} is a file: name a folder")
    executor, steps = choose_executor(cfg, is_sweep=True), schedule(jobs, grid_jobs.settings["seconds"])

    plan = (
        f"{len(jobs)} jobs at scale={grid_jobs.scale}: {len(jobs) - len(steps)} stored, {len(steps)} to run"
    )
    if steps:
        plan += f", in about {duration(sum(step.seconds for step in steps))} of one core's time"
    if options.dry_run:
        for step in steps:
            print(f"{duration(step.seconds):>8}  {step.job.label}")
        print(plan)
        return 0
    print(plan, file=sys.stderr)
    note_current(Store(store), jobs)
    waiting = [step.job for step in steps]
    with showing_progress(), closing(launch(waiting, executor)) as arriving:
        records = [outcome.record for outcome in follow(arriving, waiting)]

    from tactic.studies.measurements import StoredResults
    from tactic.studies.report import write_report
    from tactic.studies.saving import log_study

    files = write_report(experiments, StoredResults(grid_jobs, list(Store(store).records()), store), out)
    if jobs:
        name, config = " ".join(experiment.name for experiment in experiments), {"arguments": options.words}
        log_study(name, (out / file for file in files), config, jobs[0].tracking, store)
    unfinished = Counter((record.status, record.cause) for record in records if record.status != "finished")
    for (status, cause), count in unfinished.items():
        print(f"{count} {status.replace('_', ' ')}: {cause}")
    print(f"Wrote {len(files)} files to {out}")
    return int(any(status != "unavailable" for status, _ in unfinished))
