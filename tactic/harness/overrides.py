"""Read and write overrides in Hydra's grammar."""

import functools
import re
from contextlib import suppress
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf

from tactic.errors import InputError

# One element of a value: quoted text, or a bare run up to the next bracket or comma. In a dictionary a colon
# ends a run too.
_ELEMENT = r"""'[^']*'|"[^"]*"|(?P<bare>(?:\$\{[^}]*\}|[^][{}(),='"%s])+)"""
_NEEDS_QUOTES = re.compile(r"[^ -}]|[!#&;<>^`]")


def quoted(text: str) -> str:
    """Return `text` as a value in Hydra's grammar, where backslashes are special only before a quote."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda run: run[1] * 2 + "\\'" * len(run[2]), text) + "'"


def key_of(text: str) -> str:
    """Return the key of an override, without its `+` or `~`."""
    return text.lstrip("+~").partition("=")[0]


def overrides_of(cfg: DictConfig, kind: str = "task") -> list[str]:
    """Return the overrides that a config was composed with, as written. `kind` is `task` or `hydra`."""
    node = OmegaConf.select(cfg, f"hydra.overrides.{kind}")
    written: Any = [] if node is None else OmegaConf.to_container(node)
    return written


@functools.cache
def parse_override(text: str) -> Override:
    """Parse `key=value`. A value that Hydra's grammar rejects, such as `résultats` or `runs (old)`, is text.

    The result's `input_line` is a spelling that Hydra accepts.
    """
    key, equals, value = text.partition("=")
    elements = re.sub(_ELEMENT % (":" if value.startswith("{") else ""), _quoted_if_needed, value)
    for spelling in (value, elements, quoted(value)):
        with suppress(HydraException):
            return OverridesParser.create().parse_override(f"{key}{equals}{spelling}")
    raise InputError(f"cannot read the override {text!r}: write key=value")


def parse_single(text: str) -> Override:
    """Parse an override in a place where no sweep is possible."""
    override = parse_override(text)
    if override.is_sweep_override():
        raise InputError(f"{text} lists several values, which only `tactic run -m` can sweep over")
    return override


def _quoted_if_needed(element: re.Match[str]) -> str:
    return quoted(element[0].strip()) if _NEEDS_QUOTES.search(element["bare"] or "") else element[0]
