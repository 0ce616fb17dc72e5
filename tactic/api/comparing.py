"""Compare the jobs of a sweep."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from tactic.api.results_table import load_results
from tactic.errors import InputError
from tactic.harness.job import Tracking
from tactic.studies.comparing.comparison import Comparison, Question, compare_jobs

WandbMode = Literal["disabled", "offline", "online"]


def compare(
    results: str | os.PathLike[str] | pd.DataFrame,
    by: str,
    *,
    against: Any = None,
    x: str | None = None,
    where: Mapping[str, Any] | None = None,
    pool: str | Sequence[str] = (),
    metric: str = "auroc",
    out: str | os.PathLike[str] | None = None,
    wandb: WandbMode = "disabled",
) -> pd.DataFrame:
    """Summarise `metric` for each value of `by` (and of `x`), as `tactic compare` does.

    `results` is a store, or rows of `load_results`, to which you may have added a metric. `against` is the
    value of `by` to take paired differences from. `where` gives keys a value, or a list of values. Jobs that
    differ in any other setting are refused, unless `pool` names it.

    Returns the rows of summary.csv; `attrs["notes"]` says what was left out. With `out`, writes the tables
    and the plot there, and `wandb` can log them as one run.
    """
    chosen = {key: value if isinstance(value, list) else [value] for key, value in (where or {}).items()}
    question = Question(by, against, x, chosen, [pool] if isinstance(pool, str) else pool, metric)
    return answer(results, question, out, wandb).summary()


def answer(
    results: str | os.PathLike[str] | pd.DataFrame,
    question: Question,
    out: str | os.PathLike[str] | None,
    wandb: WandbMode,
) -> Comparison:
    if wandb not in ("disabled", "offline", "online") or (wandb != "disabled" and out is None):
        raise InputError("wandb must be disabled, or offline or online together with out")
    comparison = compare_jobs(
        results if isinstance(results, pd.DataFrame) else load_results(results), question
    )
    if out is not None:
        from tactic.studies.comparing.files import comparison_files
        from tactic.studies.saving import log_study, save_files

        files, folder = comparison_files(comparison), Path(out).expanduser().absolute()
        save_files(files, folder)
        mode = "disabled" if os.environ.get("WANDB_MODE") == "disabled" else wandb
        tracking = Tracking(folder.name, mode, os.environ.get("WANDB_PROJECT", "tactic"), None)
        log_study(folder.name, (folder / name for name in files), asdict(question), tracking, folder)
    return comparison
