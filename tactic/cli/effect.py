"""`tactic effect FILE --cause X --outcome Y --out DIR`."""

import argparse
import csv
from typing import TYPE_CHECKING

from tactic.cli.table_arguments import (
    METHOD_SETTINGS,
    TableParser,
    checked_request,
    print_warnings,
    read_options,
    run_aloud,
    tolerate_any_console,
)
from tactic.errors import InputError

if TYPE_CHECKING:
    from tactic.effects.total.question import Question
    from tactic.graphs.knowledge import Knowledge
    from tactic.tables.table import Table

_EXAMPLES = """
examples:
  tactic effect jobs.csv --cause trained --outcome pay --among treated --knowledge jobs.yaml --out effect
  tactic effect result --cause dose --outcome pressure --change 10,20 --out effect      (from a saved result)
"""


def _parser() -> argparse.ArgumentParser:
    parser = TableParser(
        "effect",
        usage="FILE --cause X --outcome Y --out DIR",
        description="Estimate what changing one column does to another, with an interval that covers both\n"
        "sampling error and doubt about the graph. FILE may also be a folder that `tactic discover` wrote.\n"
        "For a series, the answer is the response, step by step, to a lasting change.",
        epilog=METHOD_SETTINGS + _EXAMPLES,
    )
    add = parser.add_argument
    add("--cause", metavar="X", required=True, help="the column that is changed")
    add("--outcome", metavar="Y", required=True, help="the column whose mean is asked about")
    add(
        "--change",
        metavar="A,B",
        help="from and to; by default the two values, the quartiles, or each level against the commonest",
    )
    add("--among", choices=["all", "treated"], default="all", help="treated: the rows that have the value B")
    return parser


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = _parser().parse_intermixed_args(_with_change_attached(argv))
    from tactic.outputs.effect.folder import FILES, FORMAT, write_effect
    from tactic.outputs.effect.sentences import Sentences, describe_effect
    from tactic.outputs.origin import Origin
    from tactic.outputs.result_folder import read_outputs

    FORMAT.check(arguments.out, FILES)
    if arguments.file.is_dir():
        if arguments.overrides or arguments.knowledge or read_options(arguments).given():
            raise InputError(
                f"{arguments.file} is a saved result, whose knowledge and settings cannot be changed; give "
                "the table itself"
            )
        tolerate_any_console()
        findings = read_outputs(arguments.file)
        table = findings.sample
        question = _question(arguments, table, findings.knowledge)
    else:
        request = checked_request(arguments)
        table = request.reading.table
        question = _question(arguments, table, request.knowledge)
        findings = run_aloud(request)
    from tactic.api.effect import answer_question

    answer = answer_question(findings, table, question)
    write_effect(answer, Origin.of(findings), arguments.out)
    print_warnings(Sentences(answer).warnings)
    print(describe_effect(answer))
    print(f"Wrote {arguments.out}; open {arguments.out / 'report.html'} in a browser.")
    return 0


def _with_change_attached(argv: list[str]) -> list[str]:
    """Spell `--change -1,1` as `--change=-1,1`, since argparse would take the values for a flag."""
    if "--change" not in argv[:-1]:
        return argv
    place = argv.index("--change")
    return [*argv[:place], f"--change={argv[place + 1]}", *argv[place + 2 :]]


def _question(arguments: argparse.Namespace, table: "Table", knowledge: "Knowledge") -> "Question":
    from tactic.effects.total.question import Question

    change = None
    if arguments.change is not None:
        change = next(csv.reader([arguments.change.replace("\n", " ")], skipinitialspace=True))
        if len(change) != 2:
            raise InputError(
                f"--change takes two values joined by a comma, such as 0,1, not {arguments.change!r}; "
                "put double quotes round a level that holds a comma"
            )
    return Question.check(table, knowledge, arguments.cause, arguments.outcome, change, arguments.among)
