"""`tactic compare`: a table and a plot from the jobs of any sweep."""

import argparse
import re

from tactic.errors import InputError

EXAMPLES = """examples:
  tactic compare store --by method --against pc --out tables
  tactic compare store --by method --x data.n --where mechanism=linear --pool graph --metric shd --out tables

A KEY is a column of tactic.load_results, such as method, data.n or method.alpha."""


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tactic compare",
        description="Means with intervals, paired differences and a plot, from a store. No job is run.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("store", metavar="STORE", help="a store, or a folder of stores")
    add("--by", required=True, metavar="KEY", help="what to compare")
    add("--against", metavar="VALUE", help="the value of --by to take paired differences from")
    add("--x", metavar="KEY", help="a second setting, along the plot's axis")
    add("--where", action="append", default=[], metavar="KEY=VALUE", help="only such jobs; or KEY=A,B")
    add("--pool", action="append", default=[], metavar="KEY", help="average over a setting that differs")
    add("--metric", default="auroc", metavar="NAME", help="a metric, or another number of a job (auroc)")
    add("--out", required=True, metavar="DIR", help="the folder for summary.{csv,md,tex} and plot.{png,pdf}")
    add("--wandb", choices=["offline", "online"], help="log the table and the plot as one W&B run")
    options = parser.parse_args(argv)

    from tactic.api.comparing import answer
    from tactic.studies.comparing.comparison import Question
    from tactic.studies.comparing.files import comparison_table

    pool = [key for keys in options.pool for key in keys.split(",")]
    question = Question(options.by, options.against, options.x, _where(options.where), pool, options.metric)
    comparison = answer(options.store, question, options.out, options.wandb or "disabled")
    print(comparison_table(comparison).plain())
    print(f"Files: {options.out}")
    return 0


def _where(conditions: list[str]) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for condition in conditions:
        key, _, values = condition.partition("=")
        if not (key and values.strip(",")):
            raise InputError(f"--where needs KEY=VALUE, not {condition!r}")
        where.setdefault(key, []).extend(re.findall(r"\[.*?\]|[^,]+", values))
    return where
