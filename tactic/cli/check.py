"""`tactic check FILE --graph GRAPH --out DIR`."""

import argparse
from pathlib import Path

from tactic.cli.table_arguments import (
    METHOD_SETTINGS,
    TableParser,
    checked_request,
    print_warnings,
    run_aloud,
)

_EXAMPLES = """
examples:
  tactic check survey.csv --graph theory.dagitty --out check
  tactic check assay.csv --graph pathway.csv --environment condition --knowledge assay.yaml --out check
"""


def _parser() -> argparse.ArgumentParser:
    parser = TableParser(
        "check",
        usage="FILE --graph GRAPH --out DIR",
        description="Test your own causal graph against a table: is it rejected, which dependences does it\n"
        "leave unexplained, and what do the data say of each edge?",
        epilog=METHOD_SETTINGS + _EXAMPLES,
    )
    parser.add_argument(
        "--graph",
        metavar="GRAPH",
        type=Path,
        required=True,
        help="an edge list, or a dagitty, GML or GraphML file; for a series, edges may have a lag",
    )
    return parser


def main(argv: list[str]) -> int:
    """Run the command, and return its exit status, which is 0 for a rejected graph too."""
    arguments = _parser().parse_intermixed_args(argv)
    from tactic.api.checking import review_graph
    from tactic.outputs.check.folder import FILES, FORMAT, write_check
    from tactic.outputs.check.sentences import describe_check

    FORMAT.check(arguments.out, FILES)
    review, origin = review_graph(checked_request(arguments), arguments.graph, run_aloud)
    write_check(review, origin, arguments.out)
    print_warnings(review.warnings)
    print(describe_check(review))
    print(f"Wrote {arguments.out}; open {arguments.out / 'report.html'} in a browser.")
    return 0
