"""A store as a DataFrame."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tactic.errors import InputError
from tactic.harness.identity import is_outdated
from tactic.harness.record import Record, graph_of
from tactic.harness.store import FINISHED, Store


def load_results(folder: str | os.PathLike[str], *, matrices: bool = False) -> pd.DataFrame:
    """One row for each job in the store `folder`, or in the stores directly inside it.

    The columns are the chosen options (`method`, `data`, ...), `seed`, `split`, `status` and `cause`, each
    metric (`auroc`, ...; NaN unless the job finished), and dotted names for the rest: `stage.seed.auroc`,
    `seconds.total`, `method.alpha`. `outdated` marks a job whose algorithm has changed since it ran.
    With `matrices`, the columns `names`, `scores`, `chosen` and `truth` hold what a new metric needs.
    """
    root = Path(folder).expanduser()
    stores = (
        [root] if (root / FINISHED).is_dir() else sorted(jobs.parent for jobs in root.glob(f"*/{FINISHED}"))
    )
    if not stores:
        raise InputError(f"{root} is not a result store: `tactic run store=FOLDER` makes one")
    rows = [_row(record, store, matrices) for store in stores for record in Store(store).records()]
    frame = pd.DataFrame(rows, columns=None if rows else ["key", "method", "data", "seed", "split", "status"])
    return frame[sorted(frame.columns, key=lambda name: "." in name)]


def _row(record: Record, store: Path, matrices: bool) -> dict[str, Any]:
    row = {
        "key": record.key,
        "store": store.absolute().name,
        **record.choices,
        **dict(_flattened(record.settings, "")),
        "status": record.status,
        "cause": record.cause,
        "outdated": is_outdated(record.settings),
        **record.figures(),
    }
    if matrices and record.status == "finished":
        scores = np.array(record.scores, dtype=np.float64)
        row |= {
            "names": record.names,
            "scores": scores,
            "chosen": graph_of(record.graph),
            "truth": graph_of(record.truth),
        }
    return row


def _flattened(settings: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif not key.startswith("_"):
            yield f"{prefix}{key}", tuple(value) if isinstance(value, list) else value
