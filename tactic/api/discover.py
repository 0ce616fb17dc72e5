"""`tactic.discover`."""

import logging
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal

from tactic.api.request import Request
from tactic.api.result import Result
from tactic.harness.overrides import quoted
from tactic.outputs.findings import checked_threshold
from tactic.progress import showing_progress
from tactic.reading.options import ReadOptions

_log = logging.getLogger("tactic")


def discover(
    data: Any,
    *,
    knowledge: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    truth: str | os.PathLike[str] | None = None,
    columns: Iterable[Hashable] = (),
    exclude: Iterable[Hashable] = (),
    categorical: Iterable[Hashable] = (),
    ordinal: Iterable[Hashable] | Mapping[Hashable, Iterable[Hashable]] = (),
    environment: Hashable | None = None,
    threshold: float | None = None,
    missing_values: Iterable[str | float] = (),
    header: int | Literal["none"] | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    overrides: Sequence[str] = (),
    **settings: Any,
) -> Result:
    """Find the causal graph behind a table. `data` is never changed.

    Args:
        data: A DataFrame, an array of shape (rows, columns), or the path of a table.
        knowledge: `required`, `forbidden`, `tiers`, `exogenous` and `interventions`, as a dict or a file.
        truth: A `source,target` file to score the result against.
        columns: The columns to use, even those that look like identifiers.
        exclude: The columns to leave out.
        categorical: Columns whose values are labels without an order, even if they are numbers.
        ordinal: Columns of grades. A dict gives each its levels from low to high.
        environment: The column of conditions, batches or sites, which is no node.
        threshold: Choose the edges with a probability above this, and not at the method's own threshold.
        missing_values: More marks for a missing cell, such as -999.
        header, delimiter, decimal, encoding, sheet: How to read a file, where it does not show that itself.
            `header` counts rows from 1.
        overrides: Settings as on the command line, such as `["refine.chains=8"]`.
        settings: Settings by keyword, such as `effort="fast"`, `seed=1`, `missing="impute"`, `bootstrap=20`.

    Raises:
        InputError: The table, the knowledge or a setting cannot be used. The message names the cause.
    """
    options = ReadOptions(
        columns=_labels(columns, data),
        exclude=_labels(exclude, data),
        categorical=_labels(categorical, data),
        ordinal=ordinal if isinstance(ordinal, Mapping) else _labels(ordinal, data),
        environment=environment,
        missing_values=tuple(map(str, _labels(missing_values))),
        header=header,
        delimiter=delimiter,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    if threshold is not None:
        checked_threshold(threshold)
    assignments = [*map(str, _labels(overrides)), *map(_assignment, settings, settings.values())]
    request = Request.check(data, options, assignments, knowledge, truth)
    for note in request.notes:
        _log.info(note)
    for warning in request.warnings:
        _log.warning(warning)
    with showing_progress():
        findings = request.run()
    for warning in findings.discovery.warnings:
        _log.warning(warning)
    result = Result(findings, request.reading.labels)
    return result if threshold is None else result.with_threshold(threshold)


def _labels(items: Any, data: Any = None) -> tuple[Hashable, ...]:
    """One item or several, as a tuple. A tuple that labels a column of `data` is one item."""
    label = isinstance(items, tuple) and items in list(getattr(data, "columns", ()))
    several = isinstance(items, Iterable) and not isinstance(items, str) and not label
    return () if items is None else tuple(items) if several else (items,)


def _assignment(key: str, value: object) -> str:
    """Text goes in quotes, because Hydra's grammar gives a meaning to much of what a path may hold."""
    if isinstance(value, str | os.PathLike):
        return f"{key}={quoted(os.fspath(value))}"
    return f"{key}={'null' if value is None else value}"
