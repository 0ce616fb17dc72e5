"""The docs quote the committed tables correctly."""

import re
from pathlib import Path

import pytest

from tactic.studies.printing.embedding import with_tables

ROOT = Path(__file__).parents[2]
REPORT = ROOT / "results" / "report"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LINK_OR_INTERVAL = r"(?:results/report/|<!-- table: )(\w+)|([+-]\d+\.\d \[[+-]\d+\.\d, [+-]\d+\.\d\])"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_an_embedded_table_is_the_committed_one(page):
    text = page.read_text(encoding="utf-8")
    assert with_tables(text, REPORT) == text, "run python scripts/make_tables.py"


@pytest.mark.parametrize("page", ["reproduction.md", "results.md"])
def test_a_quoted_interval_stands_in_the_table_that_was_linked_last_before_it(page):
    table, quoted = "", []
    for name, interval in re.findall(LINK_OR_INTERVAL, (ROOT / "docs" / page).read_text(encoding="utf-8")):
        if interval:
            quoted.append((interval, interval in table))
        elif (REPORT / f"{name}.md").is_file():
            table = (REPORT / f"{name}.md").read_text(encoding="utf-8")
    assert quoted and [interval for interval, is_there in quoted if not is_there] == []


def test_a_table_is_embedded_without_its_title_and_with_its_notes(tmp_path):
    (tmp_path / "a.md").write_text("# Title\n\n## Panel\n\n| x \\| y |\n\n- Note.\n")
    page = "Before\n<!-- table: a -->\nstale\n<!-- end -->\nAfter"
    expected = "Before\n<!-- table: a -->\n**Panel**\n\n| x \\| y |\n\n- Note.\n<!-- end -->\nAfter"
    assert with_tables(page, tmp_path) == expected
