"""The column of conditions, batches or sites."""

import numpy as np

from tactic.errors import InputError
from tactic.reading.cells import Labelled, Remarks
from tactic.tables.names import counted, listed, quoted
from tactic.tables.table import Environments

BLANK = "(blank)"
_USUAL_NAMES = {"environment", "batch", "condition", "site", "plate", "cohort"}


def environments_of(name: str, column: Labelled, remarks: Remarks) -> Environments:
    """Make an environment of each label in `column`, and one of its blanks."""
    labels, blanks = list(column.labels), int(np.isnan(column.codes).sum())
    if len(labels) + bool(blanks) < 2:
        raise InputError(f"--environment: {quoted(name)} is the same in every row; leave the option out")
    of_row = np.nan_to_num(column.codes, nan=len(labels)).astype(np.int64)
    if blanks:
        labels.append(BLANK)
        remarks.warnings.append(
            f"{quoted(name)} is blank in {counted(blanks, 'row')}, which form the environment {BLANK!r}."
        )
    sizes = dict(zip(map(quoted, labels), np.bincount(of_row).tolist(), strict=True))
    shown = listed(f"{label} ({counted(size, 'row')})" for label, size in sizes.items())
    remarks.notes.append(f"{quoted(name)} is no node; it gives {len(labels):,} environments: {shown}.")
    if single := [label for label, size in sizes.items() if size == 1]:
        remarks.warnings.append(
            f"One row says little about an environment, and that is all of {listed(single)}."
        )
    return Environments(of_row, tuple(labels))


def suggest_environment(names: list[str], remarks: Remarks) -> None:
    """Point to `--environment` if one of `names` is a usual one for batches or experiments."""
    for name in names:
        if name.casefold() in _USUAL_NAMES:
            remarks.notes.append(
                f"{quoted(name)} may mark batches or experiments; if so, give it to --environment."
            )
