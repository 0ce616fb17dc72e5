"""The paper's method, TACTIC (section 4.2, figure 3)."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.fitting.fitter import Fitter
from tactic.fitting.sampling import Generator
from tactic.graphs.knowledge import Knowledge
from tactic.methods.checks import checked_alignment
from tactic.methods.discovery import Discovery, Method
from tactic.methods.fine_tuning import fine_tune
from tactic.methods.seeds import seed_graph
from tactic.methods.tactic_network import (
    choose_graph,
    init_files,
    predict_table,
    row_warnings,
    starting_network,
)
from tactic.networks.backbone import Backbone
from tactic.progress import Stopwatch
from tactic.search.named_parts import named_part
from tactic.search.refinement import Refined, Refiner
from tactic.search.score import Alignment
from tactic.tables.table import Table
from tactic.training.settings import Training
from tactic.training.weighting import WEIGHTINGS, Weighting

EXHIBITS = 3
LEAST_FREQUENCY = 0.02
"""What an edge that no training graph has counts as, so that the network can still argue for it."""
LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class Tactic(Method):
    """TACTIC searches for graphs that explain the table, and trains a network on data generated from them."""

    seed_method: Method
    fitter: Fitter
    ad: Alignment
    refine: Refiner
    generate: Generator
    backbone: Backbone
    train: Training
    init: str = "shipped"
    """`shipped`, `scratch`, `scm-v0`, a name or file of our checkpoints, or a folder with one of AVICI's."""
    weighting: str | Weighting = "equal"
    frequency_weight: float = 0.0
    """The share of the answer's log-odds that comes from the edge frequency. The paper's text has none."""
    exhibit: bool = False
    """Whether to keep the table, and a few training graphs with their data, to draw the workflow from."""
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self._weighting()
        if not 0 <= self.frequency_weight <= 1:
            raise InputError(f"method.frequency_weight must be from 0 to 1, not {self.frequency_weight}")

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Run the three stages, and apply the trained network to the table."""
        # A stream for each stage, so that changing a later stage leaves the earlier ones as they were.
        seed_rng, refine_rng, generate_rng, train_rng = rng.spawn(4)
        clock = Stopwatch()
        with clock.stage("compile"):
            backbone, network, init_warnings = starting_network(self.backbone, self.init, train_rng)

        with clock.stage("seed"):
            seed, seed_warnings = seed_graph(self.seed_method, table, knowledge, seed_rng)
        with clock.stage("refine"):
            fits = self.fitter(table.values)
            refined = self.refine(seed, checked_alignment(self.ad, fits), knowledge, refine_rng)
        tuned = fine_tune(
            backbone,
            network,
            fits,
            refined.graphs,
            generate=self.generate,
            weighting=self._weighting(),
            scores=refined.graph_scores,
            training=self.train,
            generate_rng=generate_rng,
            train_rng=train_rng,
            clock=clock,
        )
        count, rows, _ = tuned.datasets.shape
        probabilities = predict_table(backbone, tuned.network, table, rows, train_rng, clock)

        frequency = np.average(refined.graphs, axis=0, weights=tuned.weights)
        stages = {"seed": seed.astype(float), "best": refined.best.astype(float), "frequency": frequency}
        if self.frequency_weight:
            stages["network"] = choose_graph(probabilities, knowledge)[0]
            probabilities = with_frequency(probabilities, frequency, self.frequency_weight)
        return Discovery(
            *choose_graph(probabilities, knowledge),
            stages=stages,
            traces={"score": refined.scores, "edges": refined.edges, "loss": tuned.losses},
            diagnostics=refined.diagnostics,
            seconds=clock.seconds,
            warnings=(*init_warnings, *seed_warnings, *row_warnings(table, rows)),
            generated=tuned.datasets[np.arange(rows) * count // rows, np.arange(rows)],
            exhibits=_exhibits(table, refined, tuned.datasets) if self.exhibit else {},
            searched=refined.graphs,
        )

    def input_files(self) -> list[Path]:
        """Return the checkpoint that the network starts from."""
        return init_files(self.backbone, self.init)

    def _weighting(self) -> Weighting:
        return named_part("method.weighting", self.weighting, WEIGHTINGS)


def with_frequency(probabilities: Floats, frequency: Floats, weight: float) -> Floats:
    """Average a network's log-odds with those of the (d, d) edge `frequency`, which count for `weight`.

    A network for equivalence classes has its skeleton averaged, and keeps its v-structures.
    """
    if probabilities.ndim == 3:
        adjacent = with_frequency(probabilities[..., 0], frequency + frequency.T, weight)
        return np.concatenate([adjacent[..., None], probabilities[..., 1:]], axis=-1)
    counted = logit(LEAST_FREQUENCY + (1 - 2 * LEAST_FREQUENCY) * frequency)
    learnt = logit(probabilities.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    return expit(weight * counted + (1 - weight) * learnt)


def _exhibits(table: Table, refined: Refined, datasets: Floats) -> dict[str, Floats]:
    graphs = refined.graphs[np.linspace(0, len(refined.graphs) - 1, EXHIBITS).astype(int)].astype(float)
    return {"observed": table.values, "score": refined.scores[0], "graphs": graphs, "generated": datasets[-1]}
