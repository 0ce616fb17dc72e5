"""From the keywords of the Python interface to a checked request."""

import logging
import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from tactic.api.request import Request
from tactic.harness.overrides import quoted
from tactic.outputs.findings import Findings
from tactic.progress import showing_progress
from tactic.reading.options import ReadOptions

_log = logging.getLogger("tactic")


def checked_request(data: Any, **keywords: Any) -> Request:
    """Read `data` and check everything, given any keywords of `tactic.discover` but `threshold`.

    How the table was understood goes to the log.
    """
    knowledge, truth = keywords.pop("knowledge", None), keywords.pop("truth", None)
    overrides = list(map(str, _items(keywords.pop("overrides", ()))))
    # `missing` is a setting like `effort`, so that it is recorded with them.
    names = [field.name for field in fields(ReadOptions) if field.name != "missing"]
    options = _read_options(data, {name: keywords.pop(name) for name in names if name in keywords})
    overrides += [_assignment(key, value) for key, value in keywords.items()]
    request = Request.check(data, options, overrides, knowledge, truth)
    for note in request.notes:
        _log.info(note)
    for warning in request.warnings:
        _log.warning(warning)
    return request


def run_logged(request: Request) -> Findings:
    """Run the request with a progress bar, and log the method's warnings."""
    with showing_progress():
        findings = request.run()
    for warning in findings.discovery.warnings:
        _log.warning(warning)
    return findings


def _read_options(data: Any, given: dict[str, Any]) -> ReadOptions:
    for name, value in given.items():
        if name in ("columns", "exclude", "categorical", "ordinal", "time", "subject"):
            given[name] = value if isinstance(value, Mapping) else _items(value, data)
        elif name == "max_lag" and isinstance(value, np.integer):
            given[name] = int(value)
        elif name in ("missing_values", "keep_values"):
            given[name] = tuple(map(str, _items(value)))
    return ReadOptions(**given)


def _items(items: Any, data: Any = None) -> tuple[Hashable, ...]:
    """Make a tuple of one item or several. A tuple that labels a column of `data` is one item."""
    label = isinstance(items, tuple) and items in list(getattr(data, "columns", ()))
    several = isinstance(items, Iterable) and not isinstance(items, str) and not label
    return () if items is None else tuple(items) if several else (items,)


def _assignment(key: str, value: object) -> str:
    """Text goes in quotes, because Hydra's grammar gives a meaning to much of what a path may hold."""
    if isinstance(value, str | os.PathLike):
        return f"{key}={quoted(os.fspath(value))}"
    return f"{key}={'null' if value is None else value}"
