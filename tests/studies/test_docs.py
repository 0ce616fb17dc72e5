"""Each figure in docs/reproduction.md is the cell of the committed table that was linked last before it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docs/reproduction.md").read_text(encoding="utf-8")
INTERVAL = r"[+-]\d+\.\d \[[+-]\d+\.\d, [+-]\d+\.\d\]"


def cells(line):
    """Without the counts of runs and their footnotes."""
    return [cell.strip().partition(", n=")[0] for cell in line.strip("|").split("|")]


def differences(name):
    """The rows of a committed table that hold intervals, each by its column headings."""
    lines = (ROOT / f"results/report/{name}.md").read_text(encoding="utf-8").splitlines()
    header = cells(next(line for line in lines if line.startswith("|")))
    return [dict(zip(header, cells(line), strict=True)) for line in lines if re.search(INTERVAL, line)]


def quoting_lines():
    for line in TEXT.splitlines():
        for name in re.findall(r"results/report/(\w+)\.md", line):
            rows = differences(name)
        if re.search(INTERVAL, line):
            yield name, rows, line


def label(row):
    return next(iter(row.values()))


def test_the_claims_and_ablations_are_those_of_the_committed_tables():
    quoted = set()
    for name, rows, line in quoting_lines():
        quoted.add(name)
        if name.startswith("ablation"):
            assert cells(line)[1] == "; ".join(f"{label(row)}: {row['Pooled']}" for row in rows)
        elif line.startswith("|"):
            given, *figures = cells(line)
            same = [row for row in rows if label(row).lower() == given.lower()]
            assert figures == [f"{row['Pooled']}, {row['Verdict']}" for row in same]
        else:
            for interval, column in re.findall(rf"({INTERVAL})(?: on (?:the ten )?(\w+))?", line):
                heads = [heading for heading in rows[0] if heading.startswith(column or "Pooled")]
                assert interval in [row[heading] for row in rows for heading in heads]
    assert quoted >= {"shift_repair", *(path.stem for path in ROOT.glob("results/report/[ac]*_*.md"))}
