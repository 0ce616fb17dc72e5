"""The scores of `data=cases` over many jobs. docs/metrics.md defines them."""

import numpy as np
import pandas as pd

from tactic.errors import InputError
from tactic.evaluation.classification import calibration_bin
from tactic.tables.names import listed

AVERAGED = ["auroc_offdiag", "graph_f1", "direction_accuracy", "direction_bits"]
POOLED = ["sure_edges", "sure_true_edges", "timed_edges", "true_lag_edges"]
NO_EDGES = {"auroc_offdiag": 0.5, "graph_f1": 0.0}
"""This is what a graph without edges scores, where the instance gives the metric a value."""


def source_of(case: str) -> str:
    """Return the source of a case: the part of its name before `__`, with all of UCI as one."""
    return "uci" if case.startswith("uci_") else case.partition("__")[0]


def score_by_source(jobs: pd.DataFrame, by: str = "method") -> pd.DataFrame:
    """Average rows of `load_results` within each case, then each source, then over sources.

    The index is (`by`, source), and each group ends with the source "mean". `sure_precision` pools the
    edges above 0.9 within a source, and `lag_accuracy` the true edges found. The counts (`sure_edges`,
    `timed_edges`, `jobs`, `unfinished`) are summed.
    """
    jobs = _with_unfinished(jobs).assign(source=lambda jobs: jobs["data.name"].map(source_of))
    jobs = jobs.reindex(columns=[by, "source", "data.name", "unfinished", *AVERAGED, *POOLED]).assign(jobs=1)
    tables = {}
    for name, group in jobs.groupby(by, sort=False):
        means = group.groupby(["source", "data.name"])[AVERAGED].mean().groupby("source").mean()
        counts = group.groupby("source")[[*POOLED, "jobs", "unfinished"]].sum()
        means["sure_precision"] = counts.pop("sure_true_edges") / counts["sure_edges"]
        means["lag_accuracy"] = counts.pop("true_lag_edges") / counts["timed_edges"]
        means.loc["mean"], counts.loc["mean"] = means.mean(), counts.sum()
        tables[name] = means.join(counts.astype(int))
    return pd.concat(tables, names=[by])


def reliability(jobs: pd.DataFrame, links: bool = False) -> pd.DataFrame:
    """Tell how often edges are true at each probability, in one method's rows of `load_results`.

    The rows need their matrices. Each tenth that holds an edge gets its `count`, mean `probability` and
    the share that is `true`. Complete cases are pooled within a source, then sources are averaged. `links`
    ignores directions.
    """
    cells = []
    for _, job in jobs[jobs["sure_edges"].notna()].iterrows():
        scores, truth, used = job["scores"], job["truth"], ~np.eye(len(job["truth"]), dtype=bool)
        if links:
            scores, truth, used = job["links"], truth | truth.T, np.triu(used)
        columns = {"probability": scores[used], "true": truth[used], "bin": calibration_bin(scores[used])}
        cells.append(pd.DataFrame(columns).assign(source=source_of(job["data.name"])))
    pooled = pd.concat(cells)
    means = pooled.groupby(["bin", "source"]).mean().groupby("bin").mean()
    return means.assign(count=pooled.groupby("bin").size())


def _with_unfinished(jobs: pd.DataFrame) -> pd.DataFrame:
    """Score each job that did not finish as a graph without edges.

    Its record holds no truth, so the finished jobs of its case tell which metrics have a value.
    """
    instance = "data.name"
    jobs = jobs.assign(unfinished=jobs["status"] != "finished").reset_index(drop=True)
    never = sorted(set(jobs[instance]) - set(jobs.loc[~jobs["unfinished"], instance]))
    if never:
        raise InputError(f"no job finished on {listed(map(str, never))}: add those of method=empty")
    for metric in jobs.columns.intersection(list(NO_EDGES)):
        defined = jobs.groupby(instance)[metric].transform("count") > 0
        jobs[metric] = np.where(jobs["unfinished"] & defined, NO_EDGES[metric], jobs[metric])
    return jobs
