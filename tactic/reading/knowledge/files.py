"""A knowledge file, in YAML or in Tetrad's format, as a mapping of sections."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from tactic.errors import InputError
from tactic.reading.sources.text import decode, read_bytes

_TETRAD_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")


class _NamesLoader(yaml.BaseLoader):
    """Leaves every scalar as typed, so that `no` and `1.10` stay names, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key appears twice", problem_mark=node.start_mark)
        return mapping


def load_knowledge(path: Path, names: Sequence[str]) -> Any:
    text = decode(read_bytes(path), path)[0]
    if re.search(rf"(?im)^\s*(/knowledge|{'|'.join(_TETRAD_SECTIONS)})\s*$", text):
        return _from_tetrad(text, path, names)
    try:
        return yaml.load(text, _NamesLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise InputError(
            f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}; indent with spaces, and put "
            "patterns and names that hold punctuation in quotes"
        ) from error


def _from_tetrad(text: str, path: Path, names: Sequence[str]) -> dict[str, list[Any]]:
    """After a tier's number, `*` forbids edges within it, and `-` those that skip the next tier."""
    content: dict[str, list[Any]] = {"required": [], "forbidden": []}
    tiers: dict[int, tuple[str, list[str]]] = {}
    lines = _tetrad_lines(text, names)
    for number, section, words in lines:
        edges = content["required" if section.startswith("require") else "forbidden"]
        if section == "addtemporal" and (tier := re.fullmatch(r"(\d{1,9})([*-]*)", words[0])):
            marks, members = tiers.get(int(tier[1]), ("", []))
            tiers[int(tier[1])] = (marks + tier[2], members + words[1:])
        elif section.endswith("direct") and len(words) == 2:
            edges.append(words)
        elif section.endswith("group") and (effects := next(lines, None)) and effects[1] == section:
            edges += product(words, effects[2])
        else:
            raise InputError(
                f"{path}, line {number}: in Tetrad's format a line is a tier's number and names under "
                "addtemporal, two names under forbiddirect or requiredirect, or one of two lines of a group"
            )
    ordered = [tiers[number] for number in sorted(tiers)]
    for place, (marks, members) in enumerate(ordered):
        if "-" in marks:
            content["forbidden"] += product(members, (a for _, later in ordered[place + 2 :] for a in later))
    within = {True: "forbidden", False: "allowed"}
    return content | {
        "tiers": [{"names": members, "within": within["*" in marks]} for marks, members in ordered]
    }


def _tetrad_lines(text: str, names: Sequence[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, section and words. Tetrad writes a point for a space in a name."""
    spelt = {name.replace(" ", "."): name for name in names} | {name: name for name in names}
    section = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.casefold() in _TETRAD_SECTIONS:
            section = line.casefold()
        elif line.casefold() != "/knowledge" and not line.startswith("//"):
            words = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s,]+', line)]
            if words:
                yield number, section, [spelt.get(word, word) for word in words]
