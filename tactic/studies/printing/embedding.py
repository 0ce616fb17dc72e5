"""Copy finished tables into a Markdown page, so that nobody copies figures by hand."""

import re
from pathlib import Path

_PLACE = re.compile(r"(<!-- table: ([\w./]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_tables(page: str, report: Path) -> str:
    """Put the table NAME of `report` between each `<!-- table: NAME -->` and its `<!-- end -->`.

    NAME may be a path from that folder.
    """

    def filled(place: re.Match[str]) -> str:
        _title, _, table = (report / f"{place[2]}.md").read_text(encoding="utf-8").partition("\n\n")
        return place[1] + re.sub(r"^## (.*)", r"**\1**", table, flags=re.MULTILINE) + place[3]

    return _PLACE.sub(filled, page)
