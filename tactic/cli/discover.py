"""`tactic discover FILE --out DIR`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tactic.cli.table_arguments import (
    METHOD_SETTINGS,
    TableParser,
    checked_request,
    read_options,
    run_aloud,
    tolerate_any_console,
)
from tactic.errors import InputError

if TYPE_CHECKING:
    from tactic.outputs.findings import Findings

_EXAMPLES = """
examples:
  tactic discover patients.xlsx --out result --exclude notes --categorical ward --environment site
  tactic discover visits.csv --out result --time week --subject patient --max-lag 2
  tactic discover result --out result --threshold 0.8      (a saved result, at another threshold)
"""


def _parser() -> argparse.ArgumentParser:
    parser = TableParser(
        "discover",
        usage="FILE --out DIR",
        description="Find the causal graph behind a table, and write it to a folder with a report.",
        epilog=METHOD_SETTINGS + _EXAMPLES,
    )
    add = parser.add_argument
    add("--truth", metavar="CSV", type=Path, help="the true edges as source,target, to score against")
    add("--threshold", metavar="P", type=float, help="choose the edges with a probability above P")
    return parser


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_intermixed_args(argv)
    from tactic.outputs.findings import checked_threshold
    from tactic.outputs.result_folder import check_output_folder, write_outputs
    from tactic.outputs.summary import describe_edges, describe_files, describe_metrics

    if arguments.threshold is not None:
        checked_threshold(arguments.threshold)
    check_output_folder(arguments.out)
    if (arguments.file / "run.json").exists():
        findings = _reload(arguments)
    else:
        findings = run_aloud(checked_request(arguments, arguments.truth))
    if arguments.threshold is not None:
        findings = findings.with_threshold(arguments.threshold)
    write_outputs(findings, arguments.out, may_fork=True)
    print(describe_edges(findings))
    if findings.metrics:
        print(f"Against the truth: {describe_metrics(findings)}")
    print(describe_files(arguments.out))
    return 0


def _reload(arguments: argparse.Namespace) -> "Findings":
    from tactic.outputs.result_folder import read_outputs

    if arguments.overrides or arguments.knowledge or arguments.truth or read_options(arguments).given():
        raise InputError(f"{arguments.file} is a saved result, of which only --threshold can be changed")
    tolerate_any_console()
    return read_outputs(arguments.file)
