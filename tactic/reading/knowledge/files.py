"""A knowledge file, in YAML or in Tetrad's format, as a mapping of sections."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import yaml

from tactic.errors import InputError
from tactic.reading.knowledge.tetrad import from_tetrad, is_tetrad
from tactic.reading.sources.decoding import read_text


class _NamesLoader(yaml.BaseLoader):
    """Leaves every scalar as typed, so that `no` and `1.10` stay names, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key appears twice", problem_mark=node.start_mark)
        return mapping


def load_knowledge(path: Path, names: Sequence[str]) -> Any:
    """Read a knowledge file about the columns `names`. Its content is yet to be checked."""
    text = read_text(path)
    if is_tetrad(text):
        return from_tetrad(text, path, names)
    try:
        return yaml.load(text, _NamesLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise InputError(
            f"{path}{line}: not valid YAML: {getattr(error, 'problem', error)}; indent with spaces, and put "
            "patterns and names that hold punctuation in quotes"
        ) from error
