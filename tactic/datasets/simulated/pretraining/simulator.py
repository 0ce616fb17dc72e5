"""One instance of the pretraining distribution, composed of graph, hidden causes, time and recording."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.signal import lfilter

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.pretraining.distribution import SHIPPED, Distribution, Rng, Settings, pick
from tactic.datasets.simulated.pretraining.dynamics import step_through
from tactic.datasets.simulated.pretraining.experiments import draw_actions
from tactic.datasets.simulated.pretraining.graphs import draw_graph
from tactic.datasets.simulated.pretraining.hidden import draw_background
from tactic.datasets.simulated.pretraining.knowledge import draw_knowledge
from tactic.datasets.simulated.pretraining.paper import draw_as_the_paper
from tactic.datasets.simulated.pretraining.recording import record
from tactic.datasets.simulated.pretraining.system import Sampler, System
from tactic.datasets.simulated.pretraining.time import Clock
from tactic.datasets.simulated.synthetic import check_columns, check_rows
from tactic.errors import InputError
from tactic.graphs.hidden import FEWEST_IN_FACTOR, among_measured, pairs_sharing
from tactic.tables.table import Kind, Table, Time

FEWEST_ROWS, MOST_ROWS, MOST_STEPS = 10, 5000, 6000
FEWEST_VALUES = 8
ATTEMPTS, MOST_FIELDS = 8, 50
"""A field gets this many tries at a table whose columns all vary, since rare findings need many rows."""


@dataclass(frozen=True)
class Simulator:
    """This simulates the tables that TACTIC+ is pretrained on."""

    d: int = 10
    n: int | None = None
    """None draws the number of rows, from 10 to 5,000. Selection and missed times may drop some."""
    preset: str = "pretraining"
    """Which of the distribution's mixtures of fields to draw from."""
    field: str | None = None
    """One field to draw from, in place of the preset."""
    distribution: Path | None = None
    """A file like `distribution.yaml`, in place of that one."""
    revision: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_columns(self.d)
        if self.n is not None:
            check_rows(self.n)
        self._declared.shares(self.preset, self.field)

    def input_files(self) -> list[Path]:
        """Return the file that declares the distribution."""
        return [SHIPPED if self.distribution is None else self.distribution.expanduser()]

    @cached_property
    def _declared(self) -> Distribution:
        [path] = self.input_files()
        try:
            return Distribution.parse(path.read_text(encoding="utf-8"))
        except OSError as error:
            raise InputError(f"cannot read the distribution {path}: {error.strerror}") from error

    def __call__(self, rng: Rng) -> Instance:
        """Draw a field, and a usable instance of it."""
        for _ in range(MOST_FIELDS):
            field = pick(self._declared.shares(self.preset, self.field), rng)
            for _ in range(ATTEMPTS):
                instance = self._draw(self._declared.settings(field, rng), rng)
                if _is_usable(instance.table):
                    return instance
        raise InputError(f"the distribution gave no table of {self.d} columns that all vary")

    def _draw(self, settings: Settings, rng: Rng) -> Instance:
        most_rows = min(MOST_ROWS, MOST_STEPS // settings.time.steps_per_row)
        n = self.n or int(np.clip(settings.rows, FEWEST_ROWS, most_rows))
        if settings.mechanisms.law == "paper":
            instance = draw_as_the_paper(self.d, n, rng)
        else:
            instance = _draw_composed(self.d, n, settings, rng)
        if not settings.knowledge.given:
            return instance
        confounded = np.zeros_like(instance.truth) if instance.confounded is None else instance.confounded
        return replace(
            instance, knowledge=draw_knowledge(instance.truth, confounded, settings.knowledge, rng)
        )


def _draw_composed(d: int, n: int, settings: Settings, rng: Rng) -> Instance:
    """Draw a system whose first `d` nodes are measured, and record `n` rows of it."""
    nodes, clock = d + int(np.ceil(settings.graph.unmeasured * d)), Clock(settings.time, n)
    graph = draw_graph(nodes, settings.graph, rng)
    designed = ~graph.any(axis=0) & (rng.random(nodes) < settings.mechanisms.designed)
    background = draw_background(
        graph, designed, _randomised(graph, settings, rng), settings.hidden, clock, rng
    )
    actions = draw_actions(clock.steps, d, nodes, settings.experiments, rng)
    system = System(settings, graph, clock.draw_lags(graph, rng), designed, clock, background, actions)
    if settings.mechanisms.law == "dynamic":
        values, unordered = step_through(system, rng), np.zeros(nodes, dtype=bool)
    else:
        sampler = Sampler(system, rng)
        sampler.sample()
        values, unordered = sampler.values, sampler.unordered

    kinds: tuple[Kind, ...] = tuple("unordered" if coded else "continuous" for coded in unordered[:d])
    table = replace(Table.unnamed(values[:, :d]), kinds=kinds, environments=actions.environments)
    table = record(_sampled(table, clock), settings.recording, rng)
    if settings.time.serial and settings.time.missed:
        table = table.select_rows(rng.random(table.n) > settings.time.missed)
    truth, causes = among_measured(graph, background.shared, d)
    return Instance(
        table,
        truth,
        confounded=pairs_sharing(causes),
        factors=causes[causes.sum(axis=1) >= FEWEST_IN_FACTOR],
        lags=_lags_in_rows(system, truth) if settings.time.serial else None,
    )


def _randomised(graph: Bools, settings: Settings, rng: Rng) -> Bools:
    """Mark the roots that no hidden cause reaches, as a trial's treatment is: most in a trial, else a few."""
    return ~graph.any(axis=0) & (rng.random(len(graph)) < (0.7 if settings.graph.shape == "trial" else 0.05))


def _sampled(table: Table, clock: Clock) -> Table:
    """Keep one step for each row, or the mean of its steps, and say when and of whom each row was taken."""
    if clock.per_row > 1 and clock.settings.averaged:
        means = lfilter(np.full(clock.per_row, 1 / clock.per_row), [1], table.values, axis=0)
        table = replace(table, values=np.where(table.unordered[None], table.values, means))
    if clock.settings.run:
        table = replace(table, subjects=clock.subjects)
    if clock.settings.serial:
        table = replace(
            table, time=Time(1.0 * (np.arange(clock.steps) % clock.run // clock.per_row), unit="step")
        )
    return table.select_rows(np.arange(clock.per_row - 1, clock.steps, clock.per_row))


def _lags_in_rows(system: System, truth: Bools) -> Bools:
    """Mark each true edge's delay, as (d, d, lags). Through unmeasured nodes, delays add up."""
    d, steps = len(truth), np.where(system.graph, system.lags, np.inf)
    for via in range(d, len(steps)):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via]])
    rows: Floats = np.where(truth, steps[:d, :d], 0) / system.clock.per_row
    # An effect that a node's inertia carries into the next row is seen there, however soon it began.
    is_stepped = system.settings.mechanisms.law == "dynamic" and system.clock.settings.inertia > 1
    lags: Ints = (np.ceil(rows) if is_stepped else np.floor(rows + 0.5)).astype(int)
    return truth[..., None] & (lags[..., None] == np.arange(lags.max() + 1)[None, None])


def _is_usable(table: Table) -> bool:
    """Return whether the table is finite, and each of its columns varies and is seen often enough."""
    if table.n < FEWEST_VALUES or np.isinf(table.values).any():
        return False
    varies = np.fmax.reduce(table.values, axis=0) - np.fmin.reduce(table.values, axis=0) > 1e-9
    return bool(varies.all() and ((~table.missing).sum(axis=0) >= FEWEST_VALUES).all())
