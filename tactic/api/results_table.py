"""A store as a DataFrame."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tactic.errors import InputError
from tactic.harness.outdated import Outdated
from tactic.harness.record import Record, graph_of
from tactic.harness.store import FINISHED, Store


def load_results(folder: str | os.PathLike[str], *, matrices: bool = False) -> pd.DataFrame:
    """Return a row for each job in the store `folder`, or in the stores directly inside it.

    The columns are the chosen options (`method`, `data`, ...), `seed`, `split`, `status` and `cause`, each
    metric (`auroc`, ...; NaN unless the job finished), and dotted names for the rest: `stage.seed.auroc`,
    `seconds.total`, `method.alpha`. `outdated` marks a job whose code or files have changed since it ran.
    With `matrices`, the columns `names`, `scores`, `links`, `chosen`, `truth`, `confounded`, `factors`,
    `lags` and `true_lags` hold what a new metric needs, and `curves` the search's score and the training's
    loss, each as a Series by step. Jobs that ran with `details=true` also have `searched` (K, d, d), `traces`
    (chains, steps) and `generated` (rows, d).
    """
    root = Path(folder).expanduser()
    stores = (
        [root] if (root / FINISHED).is_dir() else sorted(jobs.parent for jobs in root.glob(f"*/{FINISHED}"))
    )
    if not stores:
        raise InputError(f"{root} is not a result store: `tactic run store=FOLDER` makes one")
    rows = [row for store in stores for row in _rows(store, matrices)]
    frame = pd.DataFrame(rows, columns=None if rows else ["key", "method", "data", "seed", "split", "status"])
    return frame[sorted(frame.columns, key=lambda name: "." in name)]


def _rows(store: Path, matrices: bool) -> Iterator[dict[str, Any]]:
    name, is_outdated = store.absolute().name, Outdated(store)
    known: dict[str, tuple[dict[str, Any], bool]] = {}
    for record in Store(store).records(brief=not matrices):
        # Most jobs differ from another only in their seed.
        alike = repr([record.settings | {"seed": None}, record.files, record.has_outdated_step])
        if alike not in known:
            known[alike] = _flattened(record.settings, ""), is_outdated(record)
        settings, outdated = known[alike]
        yield {
            "key": record.key,
            "store": name,
            **record.choices,
            **settings,
            "seed": record.settings["seed"],
            "status": record.status,
            "cause": record.cause,
            "outdated": outdated,
            **{key: value for key, value in record.environment.items() if key.endswith("commit")},
            **record.figures(),
            **(_matrices(record) if matrices and record.status == "finished" else {}),
        }


def _matrices(record: Record) -> dict[str, Any]:
    found: dict[str, Any] = {
        "names": record.names,
        "scores": np.array(record.scores, dtype=np.float64),
        "links": record.discovery().links,
        "chosen": graph_of(record.graph),
        "truth": graph_of(record.truth),
    }
    if record.confounded:
        found["confounded"] = np.array(record.confounded, dtype=np.float64)
    if record.factors:
        found["factors"] = np.array(record.factors, dtype=np.float64)
    if record.delays:
        found["lags"] = np.array(record.delays["lags"])
    if record.true_lags:
        found["true_lags"] = np.array(record.true_lags)
    if record.searched:
        found["searched"] = np.stack([graph_of(graph) for graph in record.searched])
    if record.generated:
        found["generated"] = np.array(record.generated, dtype=np.float64)
    if record.traces:
        found["curves"] = {
            name: pd.Series(np.array(trace["chains"], dtype=np.float64).mean(axis=0), trace["steps"])
            for name, trace in record.traces.items()
        }
    if record.details:
        found["traces"] = {name: np.array(t["chains"], dtype=np.float64) for name, t in record.traces.items()}
    return found


def _flattened(settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    flat = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat.update(_flattened(value, f"{prefix}{key}."))
        elif not key.startswith("_"):
            flat[prefix + key] = tuple(value) if isinstance(value, list) else value
    return flat
