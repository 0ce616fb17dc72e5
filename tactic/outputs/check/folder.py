"""The folder of one check: a page, the figure, and the tables behind them."""

from pathlib import Path

from tactic.effects.checks import shifts, verdicts
from tactic.effects.checks.review import Review
from tactic.effects.checks.unexplained import TRIFLE
from tactic.outputs.check.figure import draw_check
from tactic.outputs.check.sentences import headline, p_value_text
from tactic.outputs.check.sheets import edge_sheet, shift_sheet, violation_sheet
from tactic.outputs.folder import FolderFormat
from tactic.outputs.origin import Origin
from tactic.outputs.page import render_page

FORMAT = FolderFormat("tactic-check", 2)
FILES = ("report.html", "edges.csv", "violations.csv", "shifts.csv", "graph.png", "graph.pdf")


def write_check(review: Review, origin: Origin, folder: Path) -> None:
    """Write every file, in place of an earlier check's."""
    figure = draw_check(review)
    page = render_page(
        Path(__file__).with_name("check.html"),
        review.warnings,
        review=review,
        origin=origin,
        headline=headline(review),
        graph_figure=figure,
        p_value=p_value_text,
        trifle=TRIFLE,
        verdict_meanings=verdicts.MEANINGS,
        shift_meanings=shifts.MEANINGS,
    )
    files: dict[str, str | bytes] = {
        "report.html": page,
        "edges.csv": edge_sheet(review).csv(),
        "violations.csv": violation_sheet(review.names, review.violations).csv(),
        "graph.png": figure.png(),
        "graph.pdf": figure.pdf(),
    }
    if review.has_environments:
        files["shifts.csv"] = shift_sheet(review).csv()
    record = {
        "rejected": review.rejected,
        "columns": review.names,
        "rows_used": review.rows,
        "max_lag": review.max_lag,
        "implied_independences": review.implications.pairs,
        "tested_in_full": len(review.implications.tests),
        "warnings": review.warnings,
    }
    FORMAT.write(folder, files, record | origin.record())
