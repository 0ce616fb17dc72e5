"""What the commands that run jobs print."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, stdev

from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.harness.running.execution import Outcome
from tactic.progress import track

RATES = {"AUROC": "auroc", "AUPRC": "auprc", "F1": "f1", "accuracy": "accuracy"}
OFF_DIAGONAL = {"AUROC off-diag.": "auroc_offdiag", "AUPRC off-diag.": "auprc_offdiag"}
EFFECTS = {"effect error": "effect_error", "effect coverage": "effect_coverage"}
DISTANCES = {"SHD": "shd", "SID": "sid"}


def follow(arriving: Iterator[Outcome], jobs: Sequence[Job]) -> list[Outcome]:
    """Report each job that runs as it ends, and return all in the order of the sweep."""
    outcomes = {}
    for _, outcome in zip(track(jobs, "Jobs"), arriving, strict=True):
        job = outcome.job
        outcomes[job.store, job.key] = replace(outcome, discovery=None)
        if not outcome.reused:
            print(f"[{len(outcomes)}/{len(jobs)}] {outcome.record.status}: {job.label}", file=sys.stderr)
    return [outcomes[job.store, job.key] for job in jobs]


def describe_job(outcome: Outcome) -> str:
    """Give the scores and the edges of each stage of a finished job."""
    record, columns = outcome.record, RATES | OFF_DIAGONAL
    size = record.instance
    stages = [*record.stage_metrics.items(), ("result", record.metrics)]
    rows = [
        [name, *(_percent(metrics, key) for key in columns.values()), *_edges(metrics)]
        for name, metrics in stages
    ]
    counts = [f"{title} {record.metrics[key]:g}" for title, key in DISTANCES.items() if key in record.metrics]
    effects = [
        f"{title} {record.metrics[key]:.3f}" for title, key in EFFECTS.items() if key in record.metrics
    ]
    return "\n".join(
        [
            f"{outcome.job.label}: {size['d']} variables, {size['n']} rows, {size['edges']} edges",
            "",
            _table(["stage", *columns, "true", "reversed", "false"], rows),
            "",
            "Edges: the reversed ones are among the false. A stage's edges are those above one half.",
            *([f"Chosen graph: {', '.join(counts)}"] if counts else []),
            *([f"Known effects: {', '.join(effects)}"] if effects else []),
            f"Seconds: {', '.join(f'{stage} {seconds:g}' for stage, seconds in record.seconds.items())}",
            *(f"Warning: {warning}" for warning in record.warnings),
            f"{'Read from' if outcome.reused else 'Stored in'} {outcome.job.store} as {record.key}",
        ]
    )


def describe_sweep(outcomes: Sequence[Outcome]) -> str:
    """Give the means over seeds for each other setting, then list every job that did not finish."""
    groups: dict[str, list[Record]] = defaultdict(list)
    unfinished = []
    for outcome in outcomes:
        if outcome.record.status == "finished":
            setting = " ".join(text for text in outcome.job.swept if not text.startswith("seed="))
            groups[setting or "all"].append(outcome.record)
        else:
            unfinished.append(f"  {outcome.record.status}: {outcome.job.label}: {outcome.record.cause}")
    has_effects = any("effect_error" in outcome.record.metrics for outcome in outcomes)
    effects = EFFECTS if has_effects else {}
    rows = [
        [
            setting,
            str(len(records)),
            *(_spread(records, key, 100) for key in RATES.values()),
            _spread(records, "shd", 1),
            *(_spread(records, key, 1, digits=2) for key in effects.values()),
        ]
        for setting, records in groups.items()
    ]
    reused = sum(outcome.reused for outcome in outcomes)
    tally = (
        f"{len(outcomes)} jobs: {len(outcomes) - reused - len(unfinished)} finished now, "
        f"{reused} already stored, {len(unfinished)} not finished"
    )
    table = [_table(["mean (sd)", "jobs", *RATES, "SHD", *effects], rows), ""] if rows else []
    return "\n".join([*table, tally, *unfinished])


def _percent(metrics: Mapping[str, float], key: str) -> str:
    return f"{100 * metrics[key]:.2f}" if key in metrics else "-"


def _edges(metrics: Mapping[str, float]) -> list[str]:
    names = ("true_edges", "reversed_edges", "false_edges")
    return [f"{metrics[name]:g}" if name in metrics else "-" for name in names]


def _spread(records: Sequence[Record], key: str, factor: float, digits: int = 1) -> str:
    values = [factor * record.metrics[key] for record in records if key in record.metrics]
    if not values:
        return "-"
    return f"{fmean(values):.{digits}f}" + (f" ({stdev(values):.{digits}f})" if len(values) > 1 else "")


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in [header, *rows]
    )
