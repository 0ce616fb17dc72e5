"""What the study scripts share: running sweeps into a store, reading them back, and printing tables."""

import contextlib
import functools
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

import tactic
from tactic.cli.main import main as command
from tactic.harness.job import Job
from tactic.harness.planning import plan

RESULTS = Path(__file__).resolve().parents[1] / "results"
LEFT_OUT = RESULTS / "calibration" / "left_out.csv"
"""The scores of TACTIC+ on each development case, under a calibration that has not seen its source."""
FAMILIES = {
    "RFF_G": "mechanism=rff noise=gaussian",
    "Linear_U": "mechanism=linear noise=uniform",
    "Chebyshev_G": "mechanism=chebyshev noise=gaussian",
}
SIMULATED = {name: f"{family} graph=er,sf seed=range(10)" for name, family in FAMILIES.items()}
"""Twenty test instances of each."""


def sweep(store: Path, overrides: str, *more: str, refusals: bool = False) -> pd.DataFrame:
    """The jobs of a sweep, in order. Those that the store lacks are run first, on every core.

    `more` overrides may hold spaces. A job that does not finish ends the study, unless it ran out of a
    `timeout` that the sweep set, or its method refused the table and `refusals` are allowed.
    """
    arguments = [*overrides.split(), *more]
    jobs = plan(arguments, multirun=True).jobs
    if any(_key(job, _stored(store), refusals) is None for job in jobs):
        with contextlib.redirect_stdout(sys.stderr):
            settings = [f"store='{store}'", "wandb.mode=disabled", "hydra/launcher=joblib"]
            command(["run", "-m", *arguments, *settings])
        _stored.cache_clear()
    keys = [_key(job, _stored(store), refusals) for job in jobs]
    if None in keys:
        raise SystemExit(f"{overrides}: {keys.count(None)} jobs did not finish")
    return _stored(store).loc[keys]


def _key(job: Job, stored: pd.DataFrame, refusals: bool) -> str | None:
    """A job that did not finish is stored under its settings alone."""
    if job.key in stored.index:
        return job.key
    if job.settings_key not in stored.index:
        return None
    status, cause = stored.loc[job.settings_key, ["status", "cause"]]
    refused = refusals and status == "failed" and "(traceback: " not in cause
    return job.settings_key if status == "timed_out" or refused else None


@functools.cache
def _stored(store: Path) -> pd.DataFrame:
    return tactic.load_results(store, matrices=True).set_index("key") if store.exists() else pd.DataFrame()


def report(names: list[str]) -> int:
    return command(["report", "--store", str(RESULTS), "--out", str(RESULTS / "report"), *names])


def paired(difference: pd.Series, digits: int = 1) -> str:
    """The mean, with a 95% bootstrap interval over instances."""
    values = difference.dropna().to_numpy()
    means = np.random.default_rng(0).choice(values, (10_000, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{values.mean():+.{digits}f} [{low:+.{digits}f}, {high:+.{digits}f}]"


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    names = list(header)
    for cells in (names, ["---"] * len(names), *rows):
        print(f"| {' | '.join(cells)} |")
    print()
