"""Tables made node by node, in which quantities, grades and categories are both causes and effects."""

import numpy as np
from scipy.special import expit

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.broad import mechanisms, noise
from tactic.datasets.simulated.broad.noise import sometimes, unit_variance
from tactic.datasets.simulated.untidy import categories
from tactic.datasets.simulated.untidy.background import Background
from tactic.datasets.simulated.untidy.experiments import Actions
from tactic.graphs.dag import topological_order

Rng = np.random.Generator
RESPONSES = ("quantity", "yes_no", "grade", "count", "unordered")
MIXTURES = {
    (1, 0, 0, 0, 0): 0.5,
    (0.7, 0.1, 0.08, 0.04, 0.08): 0.13,
    (0.4, 0.15, 0.15, 0.05, 0.25): 0.13,
    (0.05, 0.35, 0.4, 0.05, 0.15): 0.05,
    (0, 0.35, 0.1, 0, 0.55): 0.12,
    (0, 1, 0, 0, 0): 0.07,
}
"""How often a table has each mixture of the responses."""


class Structural:
    """This draws one table's style, which its nodes then follow more or less closely."""

    def __init__(self, background: Background, actions: Actions, untidiness: float, rng: Rng) -> None:
        self.background, self.actions, self.rng = background, actions, rng
        # The kinds of column, mechanism and noise, and whether each node draws its own.
        self.mixture = list(MIXTURES)[rng.choice(len(MIXTURES), p=list(MIXTURES.values()))]
        self.mechanism = rng.choice(["linear", "monotone", mechanisms.draw_kind(rng)], p=[0.25, 0.2, 0.55])
        self.noise = "gaussian" if rng.random() < 0.25 else noise.draw_kind(rng)
        self.mixed_mechanisms, self.mixed_noise, self.grows_with_parents = rng.random(3) < 0.4
        # How strong and how curved the effects are, and how much they differ between nodes and parents.
        self.log_signal, self.bend = rng.normal(0.15, 0.7), rng.lognormal(-0.1, 0.4)
        self.unevenness, self.negative_share = rng.uniform(0.1, 0.8), rng.choice([0.5, 0.5, 0.2, 0])
        self.weight_spread = rng.choice([0.25, 0.4, 0.9])
        # Complications that most tables lack, in which case they are 0.
        self.uneven_noise = sometimes(rng.uniform(0.2, 0.8), 0.15 + 0.3 * untidiness, rng)
        self.varying_effects = sometimes(rng.uniform(0.1, 0.6), 0.25 * untidiness, rng)
        self.designed_share = sometimes(rng.choice([0.4, 1]), 0.15, rng)
        self.derived_share = sometimes(rng.uniform(0.1, 0.4), 0.25 * untidiness, rng)
        # How often a category follows a table of chances or a noisy-or, and how rare a yes is.
        self.by_chances = rng.choice([0, 0.5, 1]) if self.mixture[0] < 0.5 else 0
        self.by_any_cause = rng.choice([0, 0.3, 1])
        self.rarity = rng.uniform(0.02, 0.3)
        self.runs = 1
        """The number of combinations of the designed columns so far."""

    def simulate(self, graph: Bools) -> tuple[Floats, Bools]:
        """Return the (n, nodes) values on `graph`, and which columns hold unordered levels."""
        values, unordered = np.zeros(self.background.inputs.shape), np.zeros(len(graph), dtype=bool)
        for node in topological_order(graph):
            response = RESPONSES[self.rng.choice(len(RESPONSES), p=self.mixture)]
            parents, is_unordered = values[:, graph[:, node]], unordered[graph[:, node]]
            if not len(is_unordered) and self.rng.random() < self.designed_share:
                column = self._designed(node)
            elif response == "quantity" and len(is_unordered) > 1 and self.rng.random() < self.derived_share:
                column = self.actions.on(node, self._derived(self._quantities(parents, is_unordered)))
            else:
                column = self._respond(node, response, parents, is_unordered)
            unordered[node] = response == "unordered" and 2 < len(np.unique(column)) <= categories.MOST_LEVELS
            values[:, node] = (
                np.unique(column, return_inverse=True)[1] if unordered[node] else unit_variance(column)
            )
        return values, unordered

    def _respond(self, node: int, response: str, parents: Floats, is_unordered: Bools) -> Floats:
        rng, n = self.rng, len(parents)
        levels = {"yes_no": 2, "unordered": categories.draw_level_count(n, rng)}.get(response)
        outside = self.background.inputs[:, node]
        undisturbed = not outside.any() and not self.background.time.memory
        if response == "yes_no" and undisturbed and rng.random() < self.by_any_cause:
            leak = self.rarity * rng.lognormal(-1.5 if len(is_unordered) else 0, 0.6)
            present = 1.0 * (self._quantities(parents, is_unordered) > 0)
            return self._intervene_on_levels(node, categories.from_any_cause(present, min(leak, 0.6), rng))
        if levels and undisturbed and len(is_unordered) and rng.random() < self.by_chances:
            return self._intervene_on_levels(
                node, categories.from_chances(categories.cells_of(parents, rng), levels, rng)
            )

        signal = self._signal(parents, is_unordered)
        if response == "unordered" and levels and rng.random() < 0.75:
            scores = np.column_stack(
                [signal + outside, self._signal(parents, is_unordered), self._signal(parents, is_unordered)]
            )
            return self._intervene_on_levels(
                node, categories.from_scores(scores @ rng.normal(0, 0.9, (3, levels)), rng)
            )
        raw = signal + outside + self._error(node, signal)
        z = self.actions.on(node, unit_variance(raw))
        if response == "quantity":
            return z
        if response == "count":
            return 1.0 * rng.poisson(
                np.exp(3 * np.tanh(z * rng.uniform(0.4, 1.2) / 3) + rng.uniform(-0.5, 3))
            )
        cuts = rng.uniform(-1.6, 1.6, (levels or rng.integers(3, 8)) - 1)
        return 1.0 * np.searchsorted(np.sort(cuts), z)

    def _signal(self, parents: Floats, is_unordered: Bools) -> Floats:
        rng, n, p = self.rng, len(parents), int(parents.shape[1])
        if not p:
            return np.zeros(n)
        weights = rng.lognormal(0, self.weight_spread, p) * np.where(
            rng.random(p) < self.negative_share, -1, 1
        )
        kind = mechanisms.draw_kind(rng) if self.mixed_mechanisms else self.mechanism
        signal = unit_variance(
            mechanisms.draw_signal(kind, self._quantities(parents, is_unordered), weights, self.bend, rng)
        )
        if self.varying_effects:
            variation = self.background.time.persist(rng.normal(size=n), rng)
            signal = signal * (1 + self.varying_effects * variation)
        strength = rng.lognormal(self.log_signal, self.unevenness)
        if self.grows_with_parents:
            strength *= np.sqrt(p / 1.5)
        return strength * self.background.time.arrive(signal, rng)

    def _error(self, node: int, signal: Floats) -> Floats:
        rng = self.rng
        error = noise.draw_noise(noise.draw_kind(rng) if self.mixed_noise else self.noise, len(signal), rng)
        error = self.background.time.persist(error, rng) * self.background.spread[:, node]
        return (
            error * np.exp(self.uneven_noise * 2 * np.tanh(unit_variance(signal) / 2))
            if self.uneven_noise
            else error
        )

    def _quantities(self, parents: Floats, is_unordered: Bools) -> Floats:
        quantities = parents.copy()
        for place in np.flatnonzero(is_unordered):
            quantities[:, place] = categories.as_quantity(parents[:, place], self.rng)
        return quantities

    def _intervene_on_levels(self, node: int, codes: Floats) -> Floats:
        """Move some of the rows that are acted on to the first or last level.

        A stronger action moves more.
        """
        added = self.actions.added[:, node]
        moved = self.rng.random(len(codes)) > self.actions.kept[:, node] * 2 * expit(-np.abs(added))
        return np.where(moved, np.where(added > 0, codes.max(), 0), codes)

    def _designed(self, node: int) -> Floats:
        """Choose a few settings, crossed with the earlier ones while the rows allow, and else drawn."""
        rng, n = self.rng, len(self.background.inputs)
        count = int(rng.choice([2, 2, 3, 4, 6, 12]))
        crossed = self.runs * count <= n / 2 and rng.random() < 0.7
        codes = np.arange(n) // self.runs % count if crossed else rng.integers(count, size=n)
        self.runs *= count if crossed else 1
        self.background.shared[:, node] = False
        settings = np.cumsum(rng.uniform(0.5, 1, count) * rng.choice([1, 1.5]) ** np.arange(count))
        return self._intervene_on_levels(node, settings[codes])

    def _derived(self, parents: Floats) -> Floats:
        """Return a sum, product or ratio of positive quantities, with no more noise than rounding leaves."""
        rng, p = self.rng, parents.shape[1]
        positive = parents - parents.min(axis=0, keepdims=True) + rng.lognormal(0.3, 0.8, (1, p))
        if rng.random() < 0.5:
            exact = positive @ rng.lognormal(0, 0.5, p)
        else:
            exact = np.exp(np.log(positive) @ rng.choice([1, 1, -1], p))
        return unit_variance(exact) + rng.lognormal(-2.8, 0.9) * rng.normal(size=len(exact))
