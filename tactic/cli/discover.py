"""`tactic discover FILE --out DIR`."""

import argparse
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from tactic.errors import InputError

if TYPE_CHECKING:
    from tactic.outputs.findings import Findings

_COLUMNS = ("columns", "exclude", "categorical", "ordinal", "environment", "missing_values")
_READING = (*_COLUMNS, "header", "delimiter", "decimal", "encoding", "sheet")
_SETTINGS = """\
settings:
  effort=fast|default|thorough     how long to search and train
  missing=auto|drop|impute|error   what to do about missing cells; auto keeps them for the method
  bootstrap=N                      repeat on N subsamples of the rows, and report each edge's stability
  method=NAME                      another method, such as tactic, pc or ges
  seed=N                           the random seed

example:
  tactic discover patients.xlsx --out result --exclude notes --categorical ward --environment site
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `tactic discover --help`")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tactic discover",
        usage="tactic discover FILE --out DIR [options] [setting=value ...]",
        description="Find the causal graph behind a table, and write it to a folder with a report.",
        epilog=_SETTINGS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "file", metavar="FILE", type=Path, help="CSV, TSV, text, xlsx, xls, Parquet or npy; or a saved result"
    )
    add("overrides", nargs="*", default=[], help=argparse.SUPPRESS)
    add("--out", metavar="DIR", type=Path, required=True, help="the folder to write")
    add(
        "--knowledge",
        metavar="FILE",
        type=Path,
        help="known edges, tiers and interventions: YAML, or Tetrad's",
    )
    add("--environment", metavar="COLUMN", help="the column of conditions, batches or sites; it is no node")
    add("--truth", metavar="CSV", type=Path, help="the true edges as source,target, to score against")
    add("--threshold", metavar="P", type=float, help="choose the edges with a probability above P")
    add = parser.add_argument_group("reading the table (all are worked out if left unsaid)").add_argument
    add("--columns", metavar="A,B", action="append", default=[], help="use exactly these columns")
    add("--exclude", metavar="A,B", action="append", default=[], help="leave these columns out")
    add(
        "--categorical",
        metavar="A,B",
        action="append",
        default=[],
        help="labels without an order, even numbers",
    )
    add(
        "--ordinal",
        metavar="A,B",
        action="append",
        default=[],
        help='grades; "A=low<mid<high" gives an order',
    )
    add("--missing-values", metavar="MARK", action="append", default=[], help="such as -999; may be repeated")
    add("--header", metavar="ROW", type=_header, help="the row of names, counted from 1, or none")
    add("--delimiter", metavar="CHAR", help="a character, or comma, semicolon, tab, pipe or space")
    add("--decimal", metavar="MARK", help=". or ,")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    return parser


def _header(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.lower()


def main(argv: list[str]) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    from tactic.outputs.findings import checked_threshold
    from tactic.outputs.result_folder import check_output_folder, write_outputs
    from tactic.outputs.summary import describe_edges, describe_metrics

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that lacks a name's letters must not end the run
    if arguments.threshold is not None:
        checked_threshold(arguments.threshold)
    check_output_folder(arguments.out)
    findings = _reload(arguments) if (arguments.file / "run.json").exists() else _discover(arguments)
    if arguments.threshold is not None:
        findings = findings.with_threshold(arguments.threshold)
    write_outputs(findings, arguments.out)
    print(describe_edges(findings))
    if findings.metrics:
        print(f"Against the truth: {describe_metrics(findings)}")
    print(f"Wrote {arguments.out}; open {arguments.out / 'report.html'} in a browser.")
    return 0


def _discover(arguments: argparse.Namespace) -> "Findings":
    from tactic.api.request import Request
    from tactic.progress import showing_progress
    from tactic.reading.options import ReadOptions

    for override in arguments.overrides:
        if "=" not in override:
            raise InputError(
                f"{override!r} is not a setting=value; give one table, and join column names with commas"
            )
    options = ReadOptions(**{name: getattr(arguments, name) for name in _READING})
    request = Request.check(
        arguments.file, options, arguments.overrides, arguments.knowledge, arguments.truth
    )
    print(*request.notes, sep="\n", flush=True)
    _warn(request.warnings)
    with showing_progress():
        findings = request.run()
    _warn(findings.discovery.warnings)
    return findings


def _reload(arguments: argparse.Namespace) -> "Findings":
    from tactic.outputs.result_folder import read_outputs

    if any(getattr(arguments, name) for name in ("overrides", "knowledge", "truth", *_READING)):
        raise InputError(f"{arguments.file} is a saved result, of which only --threshold can be changed")
    return read_outputs(arguments.file)


def _warn(warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
