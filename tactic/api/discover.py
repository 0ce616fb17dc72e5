"""`tactic.discover`."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal

from tactic.api.keywords import checked_request, run_logged
from tactic.api.result import Result
from tactic.outputs.findings import checked_threshold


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
    time: Hashable | Iterable[Hashable] | None = None,
    subject: Hashable | Iterable[Hashable] | None = None,
    max_lag: int | Literal["none"] | None = None,
    threshold: float | None = None,
    missing_values: Iterable[str | float] = (),
    keep_values: Iterable[float] = (),
    header: int | Literal["none"] | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    transpose: bool | None = None,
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
        time: The column of dates or steps, or several such as `["year", "quarter"]`. It is no node. Left
            unsaid, it is found if there is one; "none" says that the order of the rows means nothing.
        subject: The column of patients, firms or runs. It is no node, and its labels reach no output. Left
            unsaid, it is found if there is one; "none" pools the rows.
        max_lag: The longest delay to look for, in steps. 0 or "none" looks for no delays.
        threshold: Choose the edges with a probability above this, and not at the method's own threshold.
        missing_values: More marks for a missing cell, such as -1 or "<LOD".
        keep_values: Codes such as -999 that are real values, though they stand apart from the others.
        header, delimiter, decimal, encoding, sheet: How to read a file, where it does not show that itself.
            `header` counts rows from 1.
        transpose: Whether the variables are in rows. Left unsaid, a table that seems so is refused.
        overrides: Settings as on the command line, such as `["refine.chains=8"]`.
        settings: Settings by keyword, such as `effort="fast"`, `seed=1`, `missing="impute"`, `bootstrap=20`.

    Raises:
        InputError: The table, the knowledge or a setting cannot be used. The message names the cause.
    """
    if threshold is not None:
        checked_threshold(threshold)
    request = checked_request(
        data,
        knowledge=knowledge,
        truth=truth,
        columns=columns,
        exclude=exclude,
        categorical=categorical,
        ordinal=ordinal,
        environment=environment,
        time=time,
        subject=subject,
        max_lag=max_lag,
        missing_values=missing_values,
        keep_values=keep_values,
        header=header,
        delimiter=delimiter,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        transpose=transpose,
        overrides=overrides,
        **settings,
    )
    result = Result(run_logged(request), request.reading.labels, request.reading.table)
    return result if threshold is None else result.with_threshold(threshold)
