"""The arguments that every command on a user's table shares, and the request that they make.

Nothing heavy is imported until the arguments have been parsed, so that `--help` answers at once.
"""

import argparse
import io
import sys
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from tactic.errors import InputError

if TYPE_CHECKING:
    from tactic.api.request import Request
    from tactic.outputs.findings import Findings
    from tactic.reading.options import ReadOptions

METHOD_SETTINGS = """\
settings:
  effort=fast|default|thorough     how long to search and train
  missing=auto|drop|impute|error   what to do about missing cells; auto keeps them for the method
  bootstrap=N                      repeat on N subsamples of the rows, and report each edge's stability
  method=NAME                      another method, such as tactic, pc or ges
  seed=N                           the random seed
"""
_FORMATS = "CSV or other text (also gzip or zip), xlsx, xls, ods, Stata, SPSS, SAS, Parquet or npy"


class TableParser(argparse.ArgumentParser):
    """Parses `FILE --out DIR [options] [setting=value ...]`. A command adds its own options to these."""

    def __init__(self, command: str, usage: str, description: str, epilog: str) -> None:
        super().__init__(
            prog=f"tactic {command}",
            usage=f"tactic {command} {usage} [options] [setting=value ...]",
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        add = self.add_argument
        add("file", metavar="FILE", type=Path, help=_FORMATS)
        add("overrides", nargs="*", default=[], help=argparse.SUPPRESS)
        add("--out", metavar="DIR", type=Path, required=True, help="the folder to write")
        add(
            "--knowledge",
            metavar="FILE",
            type=Path,
            help="known edges, tiers and interventions: YAML, or Tetrad's",
        )
        add("--environment", metavar="COLUMN", help="the column of conditions or batches; it is no node")
        self._add_time_options()
        self._add_reading_options()

    def _add_time_options(self) -> None:
        add = self.add_argument_group(
            "series and panels (each is found if left unsaid; none overrules)"
        ).add_argument
        for flag, meaning in (
            ("--time", "the column of dates or steps, or year,quarter; it is no node"),
            ("--subject", "the column of patients, firms or runs; its labels reach no output"),
        ):
            add(flag, metavar="COLUMN", action="append", default=[], help=meaning)
        add("--max-lag", metavar="STEPS", type=_number_or_word, help="the longest delay to look for")

    def _add_reading_options(self) -> None:
        add = self.add_argument_group("reading the table (all are worked out if left unsaid)").add_argument
        for flag, metavar, meaning in (
            ("--columns", "A,B", "use exactly these columns"),
            ("--exclude", "A,B", "leave these columns out"),
            ("--categorical", "A,B", "labels without an order, even numbers"),
            ("--ordinal", "A,B", 'grades; "A=low<mid<high" gives an order'),
            ("--missing-values", "MARK", "such as -1 or <LOD; may be repeated"),
            ("--keep-values", "NUMBER", "a code such as -999 that is a real value; may be repeated"),
        ):
            add(flag, metavar=metavar, action="append", default=[], help=meaning)
        add("--header", metavar="ROW", type=_number_or_word, help="the row of names, counted from 1, or none")
        add("--delimiter", metavar="CHAR", help="a character, or comma, semicolon, tab, pipe or space")
        add("--decimal", metavar="MARK", help=". or ,")
        add("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
        add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
        add(
            "--transpose", action=argparse.BooleanOptionalAction, help="the variables are in rows, or are not"
        )

    def error(self, message: str) -> NoReturn:
        """Report a bad argument as one line, like any other bad input."""
        raise InputError(f"{message}; see `{self.prog} --help`")


def _number_or_word(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.lower()


def read_options(arguments: argparse.Namespace) -> "ReadOptions":
    """Collect what the arguments say about reading the table."""
    from tactic.reading.options import ReadOptions

    names = [field.name for field in fields(ReadOptions) if field.name in arguments]
    return ReadOptions(**{name: getattr(arguments, name) for name in names})


def checked_request(arguments: argparse.Namespace, truth: Path | None = None) -> "Request":
    """Read the table and the knowledge, check the settings, and print how the table was understood."""
    from tactic.api.request import Request

    for override in arguments.overrides:
        if "=" not in override:
            raise InputError(
                f"{override!r} is not a setting=value; give one table, and join column names with commas"
            )
    options = read_options(arguments)
    request = Request.check(arguments.file, options, arguments.overrides, arguments.knowledge, truth)
    tolerate_any_console()
    print(*request.notes, sep="\n", flush=True)
    print_warnings(request.warnings)
    return request


def run_aloud(request: "Request") -> "Findings":
    """Run the request with a progress bar, and print the method's warnings."""
    from tactic.progress import showing_progress

    with showing_progress():
        findings = request.run()
    print_warnings(findings.discovery.warnings)
    return findings


def print_warnings(warnings: Iterable[str]) -> None:
    """Print each warning as one line of standard error."""
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def tolerate_any_console() -> None:
    """Keep a console that lacks the letters of a column's name from ending the run."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
