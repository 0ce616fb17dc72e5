"""One discovery from a user's table: everything is checked first, and only then is the method run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.streams import method_rng
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import method_settings
from tactic.harness.overrides import key_of
from tactic.harness.plugins.code import build_part
from tactic.methods.discovery import Method, handled_by
from tactic.methods.kept_columns import discover_with_redundancy, within_rows
from tactic.outputs.findings import Findings, cutoffs
from tactic.outputs.provenance import provenance
from tactic.progress import Stopwatch, track
from tactic.reading.cells import Remarks
from tactic.reading.edge_list import read_edge_list
from tactic.reading.options import ReadOptions
from tactic.reading.reader import Reading, read_table
from tactic.tables.names import listed, quoted
from tactic.tables.relations.redundancy import Redundancy, find_redundancy
from tactic.tables.row_samples import subsample
from tactic.tables.table import Table

MAX_BOOTSTRAP = 1000
SUBSAMPLE = 0.632
"""The share of rows in a rerun: as many different ones as a bootstrap draws, but none of them twice."""
_SETTINGS = ("method", "seed", "split", "missing", "bootstrap")
_RUN_ONLY = ("store", "study", "out", "timeout", "jobs_per_task", "wandb", "rerun", "details")


@dataclass(frozen=True, eq=False)
class Request:
    """Holds a table, its knowledge and a method, all checked and ready to run."""

    reading: Reading
    knowledge: Knowledge
    redundancy: Redundancy
    truth: Bools | None
    method: Method
    config: dict[str, Any]
    """The resolved settings that affect the result."""
    idle_settings: str | None
    """A warning, if some overrides have no effect on the method."""

    @classmethod
    def check(
        cls,
        data: Any,
        options: ReadOptions,
        overrides: Sequence[str],
        knowledge: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        truth: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Read and check everything, so that bad input is refused before any long work."""
        config, method, idle = _configure(overrides)
        options = replace(options, missing=config["missing"])
        reading = read_table(data, options, handled_by(method))
        reading, known = _with_knowledge(reading, knowledge)
        table = reading.table
        redundancy = find_redundancy(table, known)
        _check_redundancy(table, known, redundancy)
        if not isinstance(truth, str | os.PathLike | None):
            raise InputError(f"truth must be the path of a source,target file, not a {type(truth).__name__}")
        true_graph = None if truth is None else read_edge_list(Path(truth), table.names)
        config |= {"reading": options.given()}
        return cls(reading, known, redundancy, true_graph, method, config, idle)

    @property
    def notes(self) -> tuple[str, ...]:
        """The sentences that say how the table and the knowledge were understood."""
        if self.knowledge.is_empty:
            return self.reading.notes
        required, forbidden = self.knowledge.required.sum(), self.knowledge.forbidden.sum()
        return (
            *self.reading.notes,
            f"Edges fixed by your knowledge: {required} required, {forbidden} forbidden.",
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        """The sentences on what was left out or assumed, or may make the graph wrong."""
        idle = [self.idle_settings] if self.idle_settings else []
        return (*self.reading.warnings, *self.redundancy.warnings, *idle)

    def run(self) -> Findings:
        """Run the method, and run it again on subsamples of the rows if `bootstrap` asks for that."""
        table, rng = self.reading.table, method_rng(self.config["split"], self.config["seed"])
        resampling = rng.spawn(1)[0] if self.config["bootstrap"] else None
        found, assumed = discover_with_redundancy(
            self.method, table, self.knowledge, self.redundancy, self.reading.unlinked, rng
        )
        if not np.isfinite(found.scores).all():
            raise InputError(
                "the method could not score this table; look for extreme values, or try another method"
            )
        stopwatch, replicates = Stopwatch(), None
        if resampling is not None:
            with stopwatch.stage("bootstrap"):
                streams = track(resampling.spawn(self.config["bootstrap"]), "bootstrap")
                serial = bool(table.serial) or found.delays is not None
                replicates = np.stack([self._replicate(serial, stream) for stream in streams])
        return Findings.of(
            table,
            replace(found, seconds={**found.seconds, **stopwatch.seconds}),
            self.knowledge,
            run={"config": self.config, **provenance()},
            truth=self.truth,
            replicates=replicates,
            source=self.reading.source,
            notes=self.notes,
            table_warnings=self.warnings,
            assumed=assumed if assumed.any() else None,
            unchecked=self._dependent_by_construction(),
        )

    def _dependent_by_construction(self) -> Bools:
        """Mark the pairs whose dependence is no fault of the graph."""
        pairs = self.reading.unlinked.copy()
        pairs[list(self.redundancy.set_aside)] = True
        for shares in self.redundancy.shares:
            pairs[np.ix_(shares.members, shares.members)] = True
        return pairs

    def _replicate(self, serial: bool, rng: np.random.Generator) -> Floats:
        """Return the cutoffs from some of the rows, in their order. That may leave a rare column constant."""
        whole = self.reading.table
        # Some methods need two more rows than columns.
        size = max(round(SUBSAMPLE * whole.n), whole.d + 2 if whole.n >= whole.d + 2 else 0)
        table = subsample(whole, size, serial, rng)
        redundancy = within_rows(self.redundancy, table, self.knowledge)
        found, _ = discover_with_redundancy(
            self.method, table, self.knowledge, redundancy, self.reading.unlinked, rng
        )
        return cutoffs(found, self.knowledge)


def _with_knowledge(reading: Reading, source: Any) -> tuple[Reading, Knowledge]:
    """Return the reading with the targets of its experiments, and the knowledge about edges."""
    if source is None:
        return reading, Knowledge.none(reading.table.d)
    from tactic.reading.knowledge.rules import Rules

    rules = Rules(source, reading.table.names, reading.left_out, reading.labels)
    remarks = Remarks(list(reading.notes), list(reading.warnings))
    table = rules.with_targets(reading.table, remarks)
    reading = reading._replace(table=table, notes=tuple(remarks.notes), warnings=tuple(remarks.warnings))
    return reading, rules.knowledge()


def _configure(overrides: Sequence[str]) -> tuple[dict[str, Any], Method, str | None]:
    for override in overrides:
        if (key := key_of(override).partition(".")[0]) in _RUN_ONLY:
            raise InputError(
                f"{key} is a setting of `tactic run`, and has no effect on the discovery of a table"
            )
    config, idle = method_settings(overrides, _SETTINGS)
    if type(config["bootstrap"]) is not int or not 0 <= config["bootstrap"] <= MAX_BOOTSTRAP:
        raise InputError(
            f"bootstrap must be a whole number from 0 to {MAX_BOOTSTRAP}, not {config['bootstrap']!r}"
        )
    method_rng(config["split"], config["seed"])  # refuses a bad seed before the table is read
    return config | {"overrides": list(overrides)}, build_part(config["method"], "method"), idle


def _check_redundancy(table: Table, knowledge: Knowledge, redundancy: Redundancy) -> None:
    reasons = {at: f"{quoted(table.names[at])} {redundancy.set_aside[at]}" for at in redundancy.isolated}
    if table.d - len(redundancy.isolated) < 2:
        raise InputError(f"a graph needs two columns that vary on their own, but {listed(reasons.values())}")
    for column, reason in reasons.items():
        if knowledge.required[column].any() or knowledge.required[:, column].any():
            raise InputError(f"{reason}, so it cannot have the edge that your knowledge requires")
