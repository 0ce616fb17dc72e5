"""The stored form of a job's outcome: one small JSON document. docs/experiments.md describes it."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.datasets.sortability import sortabilities
from tactic.datasets.streams import method_rng
from tactic.errors import InputError
from tactic.evaluation.discoveries import evaluate_discovery
from tactic.evaluation.edge_counts import edge_counts
from tactic.evaluation.metrics import CUT, evaluate_instance
from tactic.graphs.delays import Delays
from tactic.harness.job import Job
from tactic.harness.steps import STEP_REVISIONS, steps_before_format_4
from tactic.harness.stored_names import as_current
from tactic.methods.discovery import Discovery
from tactic.outputs.provenance import provenance

FORMAT_VERSION = 4
"""Later formats only added fields and respelled the names of parts, which `as_current` translates."""
TRACE_POINTS, TRACE_CHAINS = 50, 4
GENERATED_ROWS = 200
_UNSAID = (("chosen_by", "edge"), ("details", False))
Status = Literal["finished", "failed", "timed_out", "unavailable"]


@dataclass(frozen=True)
class Record:
    """A record is the outcome of one job, as plain data. Only a finished job has fields after `cause`."""

    key: str
    status: Status
    choices: dict[str, str]
    settings: dict[str, Any]
    cause: str | None = None
    instance: dict[str, float] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    stage_metrics: dict[str, dict[str, float]] = field(default_factory=dict)
    diagnostics: dict[str, float | None] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    environment: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    steps: dict[str, int] = field(default_factory=dict)
    """The revision of each step that the job took outside its parts."""
    names: list[str] = field(default_factory=list)
    truth: list[str] = field(default_factory=list)
    """This field and the later ones are the bulk, which `parse_brief` skips."""
    true_lags: list[list[int]] = field(default_factory=list)
    """A cause, an effect and a lag, for each lag at which a true edge acts."""
    graph: list[str] = field(default_factory=list)
    threshold: float | None = None
    scores: list[list[float]] = field(default_factory=list)
    stages: dict[str, list[list[float]]] = field(default_factory=dict)
    traces: dict[str, dict[str, Any]] = field(default_factory=dict)
    exhibits: dict[str, list[Any]] = field(default_factory=dict)
    confounded: list[list[float]] = field(default_factory=list)
    factors: list[list[float]] = field(default_factory=list)
    delays: dict[str, Any] = field(default_factory=dict)
    chosen_by: Literal["edge", "link"] = "edge"
    details: bool = False
    searched: list[list[str]] = field(default_factory=list)
    generated: list[list[float]] = field(default_factory=list)

    @classmethod
    def unfinished(cls, job: Job, status: Status, cause: str) -> Self:
        """Return the record of a job that gave no result, for the reason `cause`."""
        return cls(job.settings_key, status, job.choices, job.settings, cause)

    @classmethod
    def finished(
        cls, job: Job, instance: Instance, found: Discovery, seconds: float, steps: dict[str, int]
    ) -> Self:
        """Return the record of a result. Metrics come from the rounded scores, which the record keeps."""
        scores, truth = _rounded_scores(found.scores), instance.truth
        stages = {name: _rounded_scores(stage) for name, stage in found.stages.items()}
        size = {"d": instance.table.d, "n": instance.table.n, "edges": int(truth.sum())}
        weight = {} if instance.weight is None else {"weight": instance.weight}
        confounded = [] if found.confounded is None else _rounded_scores(found.confounded)
        factors = [] if found.factors is None else _rounded_scores(found.factors)
        traces = {name: _trace(trace, job.details) for name, trace in found.traces.items() if np.size(trace)}
        rounded = replace(
            found, scores=np.array(scores), confounded=_array(confounded), factors=_array(factors)
        )
        metrics = evaluate_discovery(instance, rounded)
        if instance.effects:
            from tactic.effects.total.scores import effect_metrics  # It imports scikit-learn.

            rng = method_rng(job.split, job.seed)
            metrics |= effect_metrics(instance, np.array(scores), rng, found.graph)
        searched, generated = [], []
        if job.details and found.searched is not None:
            searched = [_rows(graph) for graph in found.searched]
        if job.details and found.generated is not None:
            generated = _rounded_array(np.asarray(found.generated)[:GENERATED_ROWS].tolist())
        return cls(
            job.key,
            "finished",
            job.choices,
            job.settings,
            instance=size | _rounded_values(sortabilities(instance) | weight, 4),
            metrics=_rounded_values(metrics, 6),
            stage_metrics={name: _stage_metrics(instance, np.array(stage)) for name, stage in stages.items()},
            diagnostics=_rounded_values(dict(found.diagnostics), 6),
            seconds=_rounded_values({**found.seconds, "total": seconds}, 3),
            warnings=list(found.warnings),
            environment=provenance() | job.commits,
            steps=steps,
            names=list(instance.table.names),
            truth=_rows(truth, instance.known),
            true_lags=[] if instance.lags is None else np.argwhere(instance.lags).tolist(),
            graph=_rows(found.graph),
            threshold=float(found.threshold),
            scores=scores,
            stages=stages,
            traces=traces,
            exhibits={name: _rounded_array(array.tolist()) for name, array in found.exhibits.items()},
            files={key: part.files_digest for key, part in job.identities.items() if part.reads_files},
            confounded=confounded,
            factors=factors,
            delays={} if found.delays is None else _plain_delays(found.delays, found.graph, job.details),
            chosen_by=found.chosen_by,
            details=job.details,
            searched=searched,
            generated=generated,
        )

    @classmethod
    def parse(cls, content: bytes, source: object) -> Self:
        """Read a record of any release. `source` names it in errors."""
        try:
            fields = json.loads(content, object_hook=as_current)
            version = fields.pop("format_version")
            if version < 4:
                fields["steps"] = steps_before_format_4(fields)
            if version <= FORMAT_VERSION:
                return cls(**fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{source} is not a TACTIC record: delete it, and its job will run again"
            ) from error
        raise InputError(f"{source} has record format {version}: upgrade TACTIC to read it")

    @classmethod
    def parse_brief(cls, content: bytes, source: object) -> Self:
        """Read the settings and figures alone, in a fraction of the time."""
        head, cut, _ = content.partition(b'"truth":')
        if cut:
            with suppress(InputError):  # A setting may be called `truth` too.
                return cls.parse(head.rstrip(b", \n") + b"}", source)
        return cls.parse(content, source)

    @property
    def has_outdated_step(self) -> bool:
        """Tell whether a step that belongs to no part, such as filling gaps, has changed since."""
        return not self.steps.items() <= STEP_REVISIONS.items()

    def encode(self) -> bytes:
        """Write one line for each field, so that `head` and `git diff` show something useful."""
        fields = {"format_version": FORMAT_VERSION} | vars(self)
        lines = [
            f'"{name}":{json.dumps(value, separators=(",", ":"))}'
            for name, value in fields.items()
            if value not in (None, {}, []) and (name, value) not in _UNSAID
        ]
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()

    def figures(self) -> dict[str, Any]:
        """Return every number that describes the outcome, each under one flat name."""
        groups = {f"stage.{name}": metrics for name, metrics in self.stage_metrics.items()}
        more: dict[str, dict[str, Any]] = {**groups, "seconds": self.seconds, "diagnostic": self.diagnostics}
        dotted = {
            f"{group}.{name}": value for group, values in more.items() for name, value in values.items()
        }
        return {**self.instance, **self.metrics, **dotted}

    def discovery(self) -> Discovery:
        """Return what the method found, less its traces and the strengths by lag of unchosen edges."""
        assert self.threshold is not None
        return Discovery(
            np.array(self.scores, dtype=np.float64),
            graph_of(self.graph),
            self.threshold,
            stages={name: np.array(stage, dtype=np.float64) for name, stage in self.stages.items()},
            diagnostics={name: value for name, value in self.diagnostics.items() if value is not None},
            seconds={name: value for name, value in self.seconds.items() if name != "total"},
            warnings=tuple(self.warnings),
            generated=_array(self.generated),
            confounded=_array(self.confounded),
            factors=_array(self.factors),
            delays=_delays_of(self.delays) if self.delays else None,
            chosen_by=self.chosen_by,
        )


def graph_of(rows: list[str]) -> Bools:
    """Return the matrix of a graph that a record holds as rows of text."""
    return np.array([[cell == "1" for cell in row] for row in rows])


def _stage_metrics(instance: Instance, scores: Floats) -> dict[str, float]:
    """A stage chooses no graph, so its edges are those that it scores above one half."""
    return _rounded_values(evaluate_instance(instance, scores) | edge_counts(instance, scores > CUT), 6)


def _plain_delays(delays: Delays, graph: Bools, whole: bool) -> dict[str, Any]:
    """Keep each edge's lag and feedback, but its strengths by lag only if it was chosen, or if `whole`."""
    edges = np.argwhere(delays.strengths.any(axis=-1) if whole else graph).tolist()
    return {
        "max_lag": delays.max_lag,
        "lags": delays.lags.tolist(),
        "feedback": _rounded_scores(delays.feedback),
        "strengths": [
            [cause, effect, _rounded_array(delays.strengths[cause, effect].tolist())]
            for cause, effect in edges
        ],
    }


def _delays_of(plain: dict[str, Any]) -> Delays:
    lags = np.array(plain["lags"], dtype=int)
    strengths = np.zeros((*lags.shape, plain["max_lag"] + 1))
    for cause, effect, by_lag in plain["strengths"]:
        strengths[cause, effect] = by_lag
    return Delays(lags, np.array(plain["feedback"], dtype=np.float64), strengths)


def _array(rows: list[list[float]]) -> Floats | None:
    return np.array(rows, dtype=np.float64) if rows else None


def _rows(graph: Bools, known: Bools | None = None) -> list[str]:
    """Write a text of 0 and 1 for each row, with ? for an edge that is not known."""
    cells = np.where(graph, "1", "0")
    if known is not None:
        cells[~known & ~np.eye(len(graph), dtype=bool)] = "?"
    return ["".join(row) for row in cells]


def _rounded(value: float, digits: int) -> Any:
    """Round to significant digits. JSON has no NaN or infinity, so those become None."""
    if not np.isfinite(value):
        return None
    rounded = float(f"{value:.{digits}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _rounded_values(values: dict[str, float], digits: int) -> dict[str, Any]:
    return {name: _rounded(float(value), digits) for name, value in values.items()}


def _rounded_array(nested: Any) -> Any:
    return [_rounded_array(item) for item in nested] if isinstance(nested, list) else _rounded(nested, 4)


def _rounded_scores(scores: Floats) -> list[list[float]]:
    """Keep four digits of the distance to the nearer of 0 and 1, so that sure scores keep their order."""
    if not np.isfinite(scores).all():
        raise FloatingPointError("the method gave scores that are not finite")
    return [
        [_rounded(p, 4) if p <= 0.5 else _rounded(1 - _rounded(1 - p, 4), 15) for p in row]
        for row in np.asarray(scores, dtype=np.float64).tolist()
    ]


def _trace(trace: Floats, whole: bool) -> dict[str, Any]:
    chains = np.atleast_2d(trace)[: None if whole else TRACE_CHAINS]
    points, digits = (chains.shape[1], 8) if whole else (TRACE_POINTS, 5)
    steps = np.unique(np.linspace(0, chains.shape[1] - 1, points).round().astype(int))
    kept = [[_rounded(value, digits) for value in chain[steps]] for chain in chains]
    return {"steps": steps.tolist(), "chains": kept}
