"""Tetrad's knowledge files, translated to the sections of our own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from tactic.errors import InputError

_HEADING = re.compile(
    r"(?im)^[ \t]*(/knowledge\b.*|addtemporal|tierstructure(?:[ \t].*)?|(?:forbid|require)direct|"
    r"(?:forbidden|required)group)[ \t]*$"
)
_TIER = re.compile(r"(\d{1,9})([*-]*)(?:[\s,]+(.*))?")


@dataclass
class _Tier:
    names: list[str] = field(default_factory=list)
    marks: str = ""
    """`*` forbids edges within the tier, and `-` those to any later tier but the one with the next number."""


def is_tetrad(text: str) -> bool:
    """Say whether a knowledge file is in Tetrad's format."""
    return bool(_HEADING.search(text))


def from_tetrad(text: str, path: Path, names: Sequence[str]) -> dict[str, list[Any]]:
    """Return the file's `required`, `forbidden` and `tiers`, with its words spelt as in `names`."""
    commas = bool(re.search(r"(?im)^\s*/knowledge\b.*comma", text))
    # Unless commas part the names, Tetrad writes a point for each space in them.
    spelt = {name.replace(" ", "."): name for name in names} | {name: name for name in names}

    def words(line: str) -> list[str]:
        found = re.findall(r'"[^"]*"|[^\s,][^,]*' if commas else r'"[^"]*"|[^\s,]+', line)
        return [spelt.get(word, word) for word in (word.strip().strip('"') for word in found)]

    edges: dict[str, list[tuple[str, ...]]] = {}
    structures: dict[int, dict[int, _Tier]] = {0: {}}
    lines = _lines(text)
    for number, section, opened_at, line in lines:
        if section in ("addtemporal", "tierstructure") and (found := _TIER.fullmatch(line)):
            tiers = structures.setdefault(opened_at if section == "tierstructure" else 0, {})
            tier = tiers.setdefault(int(found[1]), _Tier())
            tier.marks += found[2]
            tier.names += words(found[3] or "")
        elif section.endswith("direct") and len(words(line)) == 2:
            edges.setdefault(section, []).append(tuple(words(line)))
        elif section.endswith("group") and (effects := next(lines, None)) and effects[2] == opened_at:
            edges.setdefault(section, []).extend(product(words(line), words(effects[3])))
        else:
            raise InputError(
                f"{path}, line {number}: in Tetrad's format a line is a tier's number and names under "
                "addtemporal or tierstructure, two names under forbiddirect or requiredirect, or one of two "
                "lines of a group"
            )
    required = edges.get("requiredirect", [])
    forbidden = [edge for edge in edges.get("forbiddirect", []) if edge not in required]
    forbidden += edges.get("forbiddengroup", [])
    for key, tiers in structures.items():
        forbidden += _skipping_edges(tiers)
        if key:
            forbidden += _backward_edges(tiers)
    main = [
        {"names": tier.names, "within": "forbidden" if "*" in tier.marks else "allowed"}
        for _, tier in sorted(structures[0].items())
    ]
    return {"required": required + edges.get("requiredgroup", []), "forbidden": forbidden, "tiers": main}


def _lines(text: str) -> Iterator[tuple[int, str, int, str]]:
    """Yield each line's number, its section, the number of that section's heading, and its text."""
    section, opened_at = "", 0
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if _HEADING.fullmatch(line):
            section, opened_at = line.split()[0].casefold(), number
        elif line.strip(", \t") and not line.startswith("//"):
            yield number, section, opened_at, line


def _skipping_edges(tiers: dict[int, _Tier]) -> Iterator[tuple[str, str]]:
    """Yield the edges that the mark `-` forbids. It counts numbers, since a file omits its empty tiers."""
    for (number, tier), (later_number, later) in product(tiers.items(), repeat=2):
        if "-" in tier.marks and later_number > number + 1:
            yield from product(tier.names, later.names)


def _backward_edges(tiers: dict[int, _Tier]) -> Iterator[tuple[str, str]]:
    """Yield the edges that a further order of tiers forbids, beside the main one."""
    for (number, tier), (earlier_number, earlier) in product(tiers.items(), repeat=2):
        if earlier_number < number or (earlier_number == number and "*" in tier.marks):
            yield from ((a, b) for a, b in product(tier.names, earlier.names) if a != b or "*" in a)
