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
    by: str | Sequence[str],
    *,
    against: Any = None,
    x: str | None = None,
    where: Mapping[str, Any] | None = None,
    pool: str | Sequence[str] = (),
    metric: str = "auroc",
    out: str | os.PathLike[str] | None = None,
    curves: bool = False,
    wandb: WandbMode = "disabled",
) -> pd.DataFrame:
    """Summarise `metric` for each value of `by` (and of `x`), as `tactic compare` does.

    `results` is a store, or rows of `load_results`, to which you may have added a metric. `by` is a key,
    or a list of two. `against` is the value of `by` to take paired differences from. With two keys it is a
    list of both values, or the first key's alone, which compares within each value of the second. `where`
    gives keys a value, or a list of values. Jobs that differ in any other setting are refused, unless `pool`
    names it.

    Returns the rows of summary.csv; `attrs["notes"]` says what was left out. With `out`, writes the tables
    and the plot there. `curves` adds the groups' score and loss curves, and `wandb` logs all as one run.
    """
    chosen = {key: value if isinstance(value, list) else [value] for key, value in (where or {}).items()}
    keys = [by] if isinstance(by, str) else list(by)
    reference = against if isinstance(against, list) else [against]
    pooled = [pool] if isinstance(pool, str) else pool
    question = Question(keys, [] if against is None else reference, x, chosen, pooled, metric)
    return answer(results, question, out, curves, wandb).summary()


def answer(
    results: str | os.PathLike[str] | pd.DataFrame,
    question: Question,
    out: str | os.PathLike[str] | None,
    curves: bool,
    wandb: WandbMode,
) -> Comparison:
    """Compare the jobs, and write the files if `out` is given."""
    if wandb not in ("disabled", "offline", "online") or (wandb != "disabled" and out is None):
        raise InputError("wandb must be disabled, or offline or online together with out")
    if curves and out is None:
        raise InputError("the curves are a plot: name its folder with --out")
    jobs = results if isinstance(results, pd.DataFrame) else load_results(results, matrices=curves)
    comparison = compare_jobs(jobs, question)
    if out is not None:
        from tactic.studies.comparing.files import comparison_files
        from tactic.studies.saving import log_study, save_files

        files, folder = comparison_files(comparison, curves), Path(out).expanduser().absolute()
        save_files(files, folder)
        mode = "disabled" if os.environ.get("WANDB_MODE") == "disabled" else wandb
        tracking = Tracking(folder.name, mode, os.environ.get("WANDB_PROJECT", "tactic"), None)
        log_study(folder.name, (folder / name for name in files), asdict(question), tracking, folder)
    return comparison
