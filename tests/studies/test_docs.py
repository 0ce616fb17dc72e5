import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
INTERVAL = r"[+-]\d+\.\d \[[+-]\d+\.\d, [+-]\d+\.\d\]"


def test_every_interval_and_verdict_in_the_docs_is_one_of_the_committed_tables():
    tables = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "results/report").glob("*.md"))
    text = (ROOT / "docs/reproduction.md").read_text(encoding="utf-8")
    quoted = re.findall(rf"{INTERVAL}(?:, n=\d+)?(?: \| (?:holds|does not hold|undecided))?", text)
    assert len(quoted) > 20
    assert [quote for quote in quoted if quote not in tables] == []
