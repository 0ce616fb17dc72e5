"""Rebuild the files in `results/report` from the committed records, and the tables in the docs from those.

    python scripts/make_tables.py [NAME ...]

No job is run. Without names, every table and figure is rebuilt.
"""

import sys
from pathlib import Path

from tactic.cli.main import main as tactic
from tactic.files import write_atomically
from tactic.studies.printing.embedding import with_tables

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "results"


def main(names: list[str]) -> int:
    """Rebuild the named experiments, and return the exit code."""
    if failure := tactic(["report", "--store", str(RESULTS), "--out", str(RESULTS / "report"), *names]):
        return failure
    embed_tables()
    return 0


def embed_tables() -> None:
    """Bring the tables in the README and the docs up to date with those in `results/`."""
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (current := with_tables(text, RESULTS / "report")) != text:
            write_atomically(page, current.encode())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
