"""`tactic report`: the paper's tables and figures from stored records."""

import argparse
import sys
from pathlib import Path

from tactic.errors import InputError

EXAMPLES = """examples:
  tactic report --store results --out tables
  tactic report --store mine --out tables table2 refine.chains=8

Give the overrides that `tactic reproduce` had. The scale is that of most records, unless you name one."""


def main(argv: list[str]) -> int:
    """Run the command, and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="tactic report",
        description="Build the paper's tables and figures from a store. No job is run.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("words", nargs="*", metavar="NAME|KEY=VALUE", help="experiments (all), and overrides")
    parser.add_argument(
        "--store", type=Path, default=Path("store"), metavar="DIR", help="the records (store)"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the files")
    options = parser.parse_intermixed_args(argv)

    from tactic.harness.store import Store
    from tactic.studies.definition_files import is_definition, load_experiments
    from tactic.studies.grid_jobs import GridJobs, usual_scale

    experiments = load_experiments([word for word in options.words if is_definition(word)] or ["all"])
    records = list(Store(options.store.expanduser()).records())
    if not records:
        raise InputError(
            f"{options.store} holds no records: name a store with --store, or run `tactic reproduce`"
        )
    grid_jobs = GridJobs(
        [f"scale={usual_scale(records)}", *(word for word in options.words if not is_definition(word))]
    )
    with grid_jobs.composing(experiments):
        # These take seconds to import, in which the other processes are already at work.
        from tactic.studies.measurements import StoredResults
        from tactic.studies.report import write_report

        stored = StoredResults(grid_jobs, records, options.store.expanduser())
        files = write_report(experiments, stored, options.out.expanduser())
    if warning := grid_jobs.warning():
        print(f"tactic: warning: {warning}", file=sys.stderr)
    print(f"Wrote {len(files)} files at scale={grid_jobs.scale} to {options.out}")
    return 0
