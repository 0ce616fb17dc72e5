"""The sampling loop: each node in turn is made from its parents, its noise and what acts from outside."""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.datasets.simulated.pretraining import categories, curves
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings, pick
from tactic.datasets.simulated.pretraining.experiments import Actions
from tactic.datasets.simulated.pretraining.hidden import Background
from tactic.datasets.simulated.pretraining.noise import draw_noise, soft_limit, unit_variance
from tactic.datasets.simulated.pretraining.responses import respond
from tactic.datasets.simulated.pretraining.time import Clock, smoothed
from tactic.errors import InputError
from tactic.graphs.dag import is_dag, topological_order
from tactic.tables.contrasts import level_codes

SWEEPS = 5
"""A graph with feedback is gone through this often, so that its values settle."""
STANDARD_ORDER = 0.15
"""How often the rows of a designed experiment are listed by their settings, and not in a random order."""
CATEGORIES = ("yes_no", "grade", "unordered")


@dataclass(frozen=True, eq=False)
class System:
    """A system is all that was drawn for a table before its values."""

    settings: Settings
    graph: Bools
    lags: Ints
    """(nodes, nodes): the delay of each edge, in steps."""
    designed: Bools
    """(nodes,): the roots that an experimenter sets."""
    clock: Clock
    background: Background
    actions: Actions

    def draw_weights(self, rng: Rng) -> Floats:
        """Draw the (nodes, nodes) weights of the edges, around a median size of 1."""
        settings, shape = self.settings.mechanisms, self.graph.shape
        signs = np.where(rng.random(shape) < settings.negative, -1, 1)
        return self.graph * signs * rng.lognormal(0, settings.weight_spread, shape)

    def draw_noise(self, node: int, rng: Rng) -> Floats:
        """Draw a node's own noise at each step, with a variance of about 1."""
        settings, events = self.settings.noise, self.clock.settings.events
        shocks = draw_noise(pick(settings.kinds, rng), self.clock.steps, rng)
        sign = rng.choice([-1, 1]) if settings.mixed_skew else 1
        series = self.clock.persist(sign * shocks, rng, events / 3 if self.graph[:, node].any() else events)
        return series * self.background.spread[:, node]


class Sampler:
    """This makes the values of one system, node by node."""

    def __init__(self, system: System, rng: Rng) -> None:
        self._system, self._settings, nodes = system, system.settings, len(system.graph)
        self._weights, self._seeds = system.draw_weights(rng), rng.integers(2**63, size=nodes)
        if self._settings.mechanisms.law in ("linear", "amounts"):
            self._weights *= self._settings.mechanisms.weight
            loop_gain = np.abs(np.linalg.eigvals(np.abs(self._weights))).max()
            self._weights /= max(loop_gain / rng.uniform(0.5, 0.8), 1)
        self.values = np.zeros((system.clock.steps, nodes))
        """(steps, nodes): what each node shows. An unordered one holds the codes of its levels."""
        self.unordered = np.zeros(nodes, dtype=bool)
        self._is_category = np.zeros(nodes, dtype=bool)
        self._passed_on = np.full_like(self.values, 0.5)
        """What each node's effects follow, which may be the tendency behind its value."""
        self._combinations = 1
        """The number of combinations of the designed settings so far."""
        in_standard_order = system.clock.settings.serial or rng.random() < STANDARD_ORDER
        self._runs = (
            np.arange(system.clock.steps) if in_standard_order else rng.permutation(system.clock.steps)
        )

    def sample(self) -> None:
        """Fill in `values`. Each node has its own seed, so that it keeps its mechanism in every sweep."""
        graph = self._system.graph
        for node in np.tile(topological_order(graph), 1 if is_dag(graph) else SWEEPS):
            rng = np.random.default_rng(self._seeds[node])
            if self._settings.mechanisms.law == "scaled":
                self._scaled_node(node, rng)
            else:
                self.values[:, node] = self._passed_on[:, node] = self._unscaled_node(node, rng)

    def _unscaled_node(self, node: int, rng: Rng) -> Floats:
        """Return a node's values under a law in which their size matters to its effects."""
        system, noise, law = self._system, self._settings.noise, self._settings.mechanisms.law
        causes, weights = self._causes(node, rng), self._weights[system.graph[:, node], node]
        own, size = (
            system.draw_noise(node, rng) + system.background.inputs[:, node],
            rng.lognormal(0, noise.spread),
        )
        if law == "linear":
            state = system.clock.inert(causes @ weights + noise.size * size * own, rng)
        elif law == "amounts":
            size *= 0.5 if len(weights) else 1
            state = self._varying(causes @ weights, rng) + size * self._amount(unit_variance(own), rng)
        elif law == "regulation":
            perturbed = 1 if system.actions.perturbed is None else system.actions.perturbed
            state = _regulated(causes, np.sign(weights), noise.size * own * perturbed, rng)
        else:
            raise InputError(f"the distribution names the unknown law {law!r}")
        return system.actions.on(node, state)

    def _amount(self, z: Floats, rng: Rng) -> Floats:
        """Turn standardised noise into a positive amount. Rain falls only at times, and drains slowly."""
        if "rain" not in self._settings.noise.kinds:
            return np.exp(soft_limit(z * self._settings.noise.size * rng.lognormal(0, 0.3), 4))
        clock, rain = self._system.clock, np.maximum(z - 0.5, 0) ** rng.uniform(1.3, 1.9)
        drainage = clock.settings.inertia * clock.per_row
        quick, slow = (smoothed(rain, drainage * rng.lognormal(log_factor, 0.5)) for log_factor in (0, 2.5))
        return quick + slow + 0.05

    def _scaled_node(self, node: int, rng: Rng) -> None:
        settings, is_parent = self._settings.columns, self._system.graph[:, node]
        form = pick(settings.responses, rng)
        if settings.categories_first and not self._is_category[is_parent].all():
            form = "quantity"
        levels = self._level_count(form, rng)
        tendency = None
        if self._system.designed[node]:
            setting = self._as_planned(node, self._setting(rng), rng)
            column, form = self._system.actions.on_levels(node, setting, rng), "quantity"
        elif (codes := self._category(node, form, levels, rng)) is not None:
            column = codes
        else:
            state = self._system.clock.inert(self._state(node, form, rng), rng)
            tendency = self._system.actions.on(node, unit_variance(state))
            column = respond(form, tendency, levels, rng)
        self._is_category[node] = form in CATEGORIES
        self.unordered[node] = form == "unordered" and 2 < len(np.unique(column)) <= categories.MOST_LEVELS
        column = 1.0 * level_codes(column) if self.unordered[node] else unit_variance(column)
        self.values[:, node] = self._passed_on[:, node] = column
        if tendency is not None and not self.unordered[node] and rng.random() > settings.as_recorded:
            self._passed_on[:, node] = tendency

    def _level_count(self, form: str, rng: Rng) -> int:
        if form == "yes_no":
            return 2
        return categories.draw_level_count(self._system.clock.rows, rng) + (form == "grade") * int(
            rng.integers(3)
        )

    def _category(self, node: int, form: str, levels: int, rng: Rng) -> Floats | None:
        """Draw a category's levels from their chances. None leaves them to be cut from a tendency."""
        system, settings = self._system, self._settings.columns
        if form not in CATEGORIES:
            return None
        parents, outside = self._passed_on[:, system.graph[:, node]], system.background.inputs[:, node]
        undisturbed, has_parents = not (outside.any() or system.clock.settings.serial), parents.shape[1] > 0
        mostly_categories = settings.categories_first or settings.responses.get("quantity", 0) < 0.5 * sum(
            settings.responses.values()
        )
        if form == "yes_no" and undisturbed and rng.random() < settings.by_any_cause:
            leak = settings.rarity * rng.lognormal(-2.3 if has_parents else 0, 1 if has_parents else 0.6)
            codes = categories.from_any_cause(1.0 * (self._causes(node, rng) > 0), min(leak, 0.6), rng)
        elif undisturbed and has_parents and mostly_categories and rng.random() < settings.by_chances:
            if rng.random() < settings.by_rule:
                codes = categories.from_rule(parents, levels, rng)
            else:
                codes = categories.from_chances(categories.cells_of(parents, rng), levels, rng)
        elif form == "unordered" and not system.clock.settings.serial and rng.random() < 0.75:
            scores = [self._signal(node, rng) + outside, self._signal(node, rng), self._signal(node, rng)]
            codes = categories.from_scores(np.column_stack(scores) @ rng.normal(0, 0.9, (3, levels)), rng)
        else:
            return None
        return system.actions.on_levels(node, codes, rng)

    def _state(self, node: int, form: str, rng: Rng) -> Floats:
        """Return a node's continuous state, in any units."""
        system, settings, is_parent = self._system, self._settings.mechanisms, self._system.graph[:, node]
        outside = system.background.inputs[:, node]
        if form == "flag" and is_parent.any():
            # A flag says whether one column, or a score of a few, has passed a threshold.
            system.background.shared[:, node] = False
            score = unit_variance(self._causes(node, rng) @ self._weights[is_parent, node])
            return score + rng.choice([0, 0, 0.05, 0.25]) * rng.normal(size=len(score))
        if is_parent.sum() > 1 and form == "quantity" and rng.random() < settings.derived:
            system.background.shared[:, node] = False
            return curves.draw_formula(self._causes(node, rng), rng)
        noise = system.draw_noise(node, rng)
        if settings.by_level:
            cells = categories.cells_of(self._passed_on[:, is_parent & self._is_category], rng)
            return (
                categories.by_cell(self._passed_on[:, is_parent & ~self._is_category], cells, noise, rng)
                + outside
            )
        signal = self._signal(node, rng)
        return signal + (outside + noise) * self._noise_size(node, signal, rng)

    def _signal(self, node: int, rng: Rng) -> Floats:
        """Draw a function of the node's parents, in units of its noise."""
        settings, weights = self._settings.mechanisms, self._weights[self._system.graph[:, node], node]
        if not len(weights):
            return np.zeros(self._system.clock.steps)
        kind, causes = pick(settings.curves, rng), self._causes(node, rng)
        signal = unit_variance(curves.draw_signal(kind, causes, weights, settings.bend, rng))
        strength = settings.strength * rng.lognormal(0, settings.strength_spread)
        if settings.grows_with_parents:
            strength *= np.sqrt(len(weights) / 1.5)
        return strength * self._varying(signal, rng)

    def _varying(self, effect: Floats, rng: Rng) -> Floats:
        if not (varying := self._settings.mechanisms.varying):
            return effect
        return effect * (1 + varying * self._system.clock.persist(rng.normal(size=len(effect)), rng))

    def _noise_size(self, node: int, signal: Floats, rng: Rng) -> Floats | float:
        """Return the factor by which the noise follows the signal, or another function of the parents."""
        settings = self._settings.noise
        if not signal.any():
            return 1.0
        if rng.random() < settings.proportional:
            z = unit_variance(signal)
            size = (z - z.min() + 0.3) ** rng.choice([0.5, 1])
            return size / np.sqrt(np.mean(size**2))
        if settings.uneven and rng.random() < 0.85:
            driver = signal if rng.random() < 0.7 else self._signal(node, rng)
            return np.exp(settings.uneven * soft_limit(unit_variance(driver), 2))
        return 1.0

    def _causes(self, node: int, rng: Rng) -> Floats:
        """Return the node's parents as quantities, and as they have arrived, as (steps, parents)."""
        system, parents = self._system, np.flatnonzero(self._system.graph[:, node])
        causes = self._passed_on[:, parents]
        for cause, parent in zip(causes.T, parents, strict=True):
            quantity = categories.as_quantity(cause, rng) if self.unordered[parent] else cause
            cause[:] = system.clock.arriving(quantity, system.lags[parent, node], rng)
        return causes

    def _as_planned(self, node: int, setting: Floats, rng: Rng) -> Floats:
        """Rearrange the values of a `setting` to follow the experimenter's plan, if there is one."""
        plan = self._system.background.inputs[:, node]
        if not plan.any():
            return setting
        return np.sort(setting)[np.argsort(np.argsort(plan + rng.normal(size=len(plan))))]

    def _setting(self, rng: Rng) -> Floats:
        """Choose a setting for each step. A few values are crossed with earlier settings while rows allow."""
        steps = self._system.clock.steps
        if rng.random() < self._settings.mechanisms.swept:
            ramp = np.arange(steps) / steps * rng.choice([1, 1, rng.uniform(2, 25)]) % 1
            return rng.choice([-1, 1, 1]) * ramp + rng.lognormal(-4.5, 1) * rng.normal(size=steps)
        if rng.random() > self._settings.mechanisms.in_steps:
            places = rng.beta(*[(1, 1), (1, 1), (3, 3), (1, 3)][rng.integers(4)], steps)
            return places if rng.random() < 0.8 else np.exp(rng.uniform(1, 4) * places)
        count = int(rng.choice([2, 2, 3, 4, 6, 12]))
        crossed = self._combinations * count <= steps / 2 and rng.random() < 0.5
        codes = self._runs // self._combinations % count if crossed else rng.integers(count, size=steps)
        self._combinations *= count if crossed else 1
        return np.cumsum(rng.uniform(0.5, 1, count) * rng.choice([1, 1.5]) ** np.arange(count))[codes]


def _regulated(regulators: Floats, signs: Floats, perturbation: Floats, rng: Rng) -> Floats:
    """Return the level of a gene that its (steps, p) `regulators` switch on or off by Hill's law."""
    p = len(signs)
    half_saturation, steepness = rng.uniform(0.1, 0.9, (1, p)), rng.uniform(1, 4, (1, p))
    weights = signs * rng.uniform(0.3, 1, p)
    weights /= max(np.abs(weights).sum(), 1e-9) ** rng.uniform(0.5, 1)
    basal = 0.05 - np.minimum(weights, 0).sum() if p else rng.uniform(0.4, 1)
    bound = (regulators / half_saturation + 1e-4) ** steepness
    level = np.clip(basal + perturbation + bound / (1 + bound) @ weights, 0.01, 1)
    return level * rng.lognormal(0, rng.uniform(0.04, 0.16), len(level))
