"""The stages of TACTIC+ on one canonical table. Pretraining runs the same code to make its examples."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.adaptation import Adaptation, Adapted
from tactic.methods.plus.search import Posteriors, Search, search_statistics
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import load_checkpoint
from tactic.networks.pair.combiner import scaled_log_odds
from tactic.networks.pair.statistics.plain import pair_statistics
from tactic.progress import Stopwatch
from tactic.training.loop import apply

PARTS = ("prior", "combiner", "blend")
"""The three pretrained networks, in the order in which they are trained and used."""


class Networks:
    """The checkpoints in a folder, each read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, tuple[Backbone, Network]] = {}

    def path(self, part: str) -> Path:
        return self._folder / f"{part}.safetensors"

    def __getitem__(self, part: str) -> tuple[Backbone, Network]:
        if part not in self._loaded:
            self._loaded[part] = load_checkpoint(self.path(part))
        return self._loaded[part]


@dataclass(eq=False)
class Stages:
    """Each stage runs once, when it is first asked for. Answers are (d, d) logits."""

    values: Floats
    knowledge: Knowledge
    networks: Networks
    search: Search
    adaptation: Adaptation
    rng: np.random.Generator
    start: tuple[Backbone, Network] | None = None
    """The network to fine-tune, if not the prior."""
    clock: Stopwatch = field(default_factory=Stopwatch)

    @cached_property
    def prior_inputs(self) -> Floats:
        with self.clock.stage("seed"):
            return pair_statistics(self.values)

    @cached_property
    def prior(self) -> Floats:
        """The pretrained network's logits on the table's pair statistics."""
        return self._logits("prior", self.prior_inputs, "seed")

    @cached_property
    def searched(self) -> Posteriors:
        prior = expit(self.prior) * (1 - np.eye(len(self.prior)))
        with self.clock.stage("refine"):
            return self.search(self.values, prior, self.knowledge, self.rng)

    @cached_property
    def combiner_inputs(self) -> Floats:
        with self.clock.stage("refine"):
            parts = [scaled_log_odds(self.prior), search_statistics(self.searched), self.prior_inputs]
            return np.concatenate(parts, axis=-1)

    @cached_property
    def combined(self) -> Floats:
        """The prior, corrected by the search."""
        return self._logits("combiner", self.combiner_inputs, "predict")

    @cached_property
    def adapted(self) -> Adapted:
        return self.adaptation(*(self.start or self.networks["prior"]), self.searched, self.rng, self.clock)

    @cached_property
    def blend_inputs(self) -> Floats:
        combined, adapted = scaled_log_odds(self.combined), scaled_log_odds(self.adapted.logits)
        parts = [
            combined,
            adapted - combined,
            adapted - scaled_log_odds(self.prior),
            self.adapted.statistics(),
        ]
        return np.concatenate(parts, axis=-1)

    @cached_property
    def blended(self) -> Floats:
        """The combination, corrected by the adapted network as far as the generated data can be trusted."""
        return self._logits("blend", self.blend_inputs, "predict")

    def _logits(self, part: str, inputs: Floats, stage: str) -> Floats:
        with self.clock.stage(stage):
            return apply(self.networks[part][1], inputs, self.clock)
