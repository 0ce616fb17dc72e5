"""TACTIC as the paper gives it (section 4.2, figure 3)."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.fitter import Fitter
from tactic.fitting.sampling import Generation, sample_datasets
from tactic.graphs.knowledge import Knowledge
from tactic.methods.checks import checked_alignment
from tactic.methods.discovery import Discovery, Method
from tactic.methods.seeds import seed_graph
from tactic.methods.tactic_network import (
    choose_graph,
    edge_probabilities,
    init_files,
    row_warnings,
    starting_network,
)
from tactic.networks.backbone import Backbone
from tactic.progress import Stopwatch
from tactic.search.refinement import Refined, Refiner
from tactic.search.score import Alignment
from tactic.tables.table import Table
from tactic.training.loop import train
from tactic.training.settings import Training

EXHIBITS = 3


@dataclass(frozen=True)
class Tactic:
    seed_method: Method
    fitter: Fitter
    ad: Alignment
    refine: Refiner
    generate: Generation
    backbone: Backbone
    train: Training
    init: str = "shipped"
    """`shipped`, `scratch`, `scm-v0`, a name or file of our checkpoints, or a folder with one of AVICI's."""
    exhibit: bool = False
    """Whether to keep the table, and a few training graphs with their data, to draw the workflow from."""
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        # A stream for each stage, so that changing a later stage leaves the earlier ones as they were.
        seed_rng, refine_rng, generate_rng, train_rng = rng.spawn(4)
        clock, rows = Stopwatch(), min(table.n, self.generate.max_rows)
        with clock.stage("compile"):
            backbone, network, init_warnings = starting_network(self.backbone, self.init, train_rng)

        with clock.stage("seed"):
            seed, seed_warnings = seed_graph(self.seed_method, table, knowledge, seed_rng)
        with clock.stage("refine"):
            fits = self.fitter(table.values)
            refined = self.refine(seed, checked_alignment(self.ad, fits), knowledge, refine_rng)
        with clock.stage("generate"):
            datasets = sample_datasets(fits, refined.graphs, rows, self.generate.noise, generate_rng)
            inputs = backbone.encode(datasets)
        network, losses = train(backbone, network, inputs, refined.graphs, self.train, train_rng, clock)
        probabilities = edge_probabilities(backbone, network, table, rows, train_rng, clock)

        return Discovery(
            *choose_graph(probabilities, knowledge),
            stages={
                "seed": seed.astype(float),
                "best": refined.best.astype(float),
                "frequency": refined.graphs.mean(axis=0),
            },
            traces={"score": refined.scores, "edges": refined.edges, "loss": losses},
            diagnostics=refined.diagnostics,
            seconds=clock.seconds,
            warnings=(*init_warnings, *seed_warnings, *row_warnings(table, rows)),
            generated=datasets[np.arange(rows) * len(datasets) // rows, np.arange(rows)],
            exhibits=_exhibits(table, refined, datasets) if self.exhibit else {},
            searched=refined.graphs,
        )

    def input_files(self) -> list[Path]:
        return init_files(self.backbone, self.init)


def _exhibits(table: Table, refined: Refined, datasets: Floats) -> dict[str, Floats]:
    graphs = refined.graphs[np.linspace(0, len(refined.graphs) - 1, EXHIBITS).astype(int)].astype(float)
    return {"observed": table.values, "score": refined.scores[0], "graphs": graphs, "generated": datasets[-1]}
