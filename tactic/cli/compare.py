"""`tactic compare`: a table and a plot from the jobs of any sweep."""

import argparse
import re

from tactic.errors import InputError

EXAMPLES = """examples:
  tactic compare store --by method --against pc
  tactic compare store --by method,mechanism --against pc --out tables
  tactic compare store --by method.refine.chains --curves --out tables
  tactic compare store --by method --x data.n --where mechanism=linear --pool graph --metric shd --out tables

A KEY is a column of tactic.load_results, such as method, data.n or method.alpha."""


def main(argv: list[str]) -> int:
    """Run `tactic compare`, and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="tactic compare",
        description="Means with intervals, paired differences and a plot, from a store. No job is run.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("store", metavar="STORE", help="a store, or a folder of stores")
    add("--by", required=True, action="append", metavar="KEY", help="what to compare; or two keys, as A,B")
    add("--against", metavar="VALUE", help="the value of --by to take paired differences from; or A,B")
    add("--x", metavar="KEY", help="a second setting, along the plot's axis")
    add("--where", action="append", default=[], metavar="KEY=VALUE", help="only such jobs; or KEY=A,B")
    add("--pool", action="append", default=[], metavar="KEY", help="average over a setting that differs")
    add("--metric", default="auroc", metavar="NAME", help="a metric, or another number of a job (auroc)")
    add("--out", metavar="DIR", help="also write summary.{csv,md,tex} and plot.{png,pdf} to this folder")
    add(
        "--curves",
        action="store_true",
        help="also draw the groups' score and loss curves, as curves.{png,pdf}",
    )
    add("--wandb", choices=["offline", "online"], help="log the table and the plot as one W&B run")
    options = parser.parse_args(argv)

    from tactic.api.comparing import answer
    from tactic.studies.comparing.comparison import Question
    from tactic.studies.comparing.table import comparison_table

    by, pool = ([key for keys in given for key in keys.split(",")] for given in (options.by, options.pool))
    against = [] if options.against is None else [options.against]
    if against and len(by) > 1:
        against = _values(options.against)
    question = Question(by, against, options.x, _where(options.where), pool, options.metric)
    comparison = answer(options.store, question, options.out, options.curves, options.wandb or "disabled")
    print(comparison_table(comparison).plain())
    if options.out is not None:
        print(f"Files: {options.out}")
    return 0


def _where(conditions: list[str]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for condition in conditions:
        key, _, values = condition.partition("=")
        if not (key and values.strip(",")):
            raise InputError(f"--where needs KEY=VALUE, not {condition!r}")
        where.setdefault(key, []).extend(_values(values))
    return where


def _values(text: str) -> list[str]:
    """Split at commas, except inside a list such as [1,3]."""
    return re.findall(r"\[.*?\]|[^,]+", text)
