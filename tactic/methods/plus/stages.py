"""The stages of TACTIC+ on one prepared table. Pretraining runs the same code to make its examples."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tactic.arrays import Floats
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.adaptation import Adaptation, Adapted
from tactic.methods.plus.beliefs import edge_probabilities, given, log_odds_of_logits
from tactic.methods.plus.search import Search, Searched
from tactic.methods.plus.search_statistics import search_statistics
from tactic.networks.pair.inference import StoredNetwork
from tactic.networks.pair.layers import LOG_ODDS_SCALE
from tactic.networks.pair.statistics.table import table_statistics
from tactic.progress import Stopwatch
from tactic.tables.prepared import Prepared

if TYPE_CHECKING:
    from tactic.networks.backbone import Backbone, Network

PARTS = ("prior", "combiner", "blend")
"""The three pretrained networks, in the order in which they are trained and used."""
SUREST = 14.0
"""The largest log-odds that one network passes to the next."""


class Networks:
    """The checkpoints in a folder, each read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, list[StoredNetwork]] = {}

    def path(self, part: str, member: int = 0) -> Path:
        return self.folder / (f"{part}-{member + 1}.safetensors" if member else f"{part}.safetensors")

    def members(self, part: str) -> list[Path]:
        further = (self.path(part, member) for member in count(1))
        return [self.path(part), *takewhile(Path.exists, further)]

    def log_odds(self, part: str, inputs: Floats) -> Floats:
        """The mean over the part's members."""
        if part not in self._loaded:
            self._loaded[part] = list(map(StoredNetwork, self.members(part)))
        return np.mean([network(inputs) for network in self._loaded[part]], axis=0)


@dataclass(eq=False)
class Stages:
    """Each stage runs once, when it is first asked for.

    Answers are (d, d, 2) log-odds: of i -> j against no edge, and of a hidden common cause. The networks of
    the first release give only the first.
    """

    table: Prepared
    knowledge: Knowledge
    networks: Networks
    search: Search
    adaptation: Adaptation
    rng: np.random.Generator
    start: "tuple[Backbone, Network] | None" = None
    """The network to fine-tune, if not the prior."""
    clock: Stopwatch = field(default_factory=Stopwatch)

    @cached_property
    def prior_inputs(self) -> Floats:
        with self.clock.stage("seed"):
            return table_statistics(self.table)

    @cached_property
    def prior(self) -> Floats:
        """The pretrained network's answer to the table's pair statistics."""
        with self.clock.stage("seed"):
            return self.networks.log_odds("prior", self.prior_inputs)

    @cached_property
    def searched(self) -> Searched:
        prior = given(self.knowledge, edge_probabilities(self.prior))
        with self.clock.stage("refine"):
            return self.search(self.table, prior, self.knowledge, self.rng)

    @cached_property
    def combiner_inputs(self) -> Floats:
        with self.clock.stage("refine"):
            regressions, counts = search_statistics(self.searched)
            prior = _as_input(self.prior)
            return np.concatenate(
                [prior[..., :1], regressions, self.prior_inputs, counts, prior[..., -1:]], axis=-1
            )

    @cached_property
    def combined(self) -> Floats:
        """The prior, corrected by the search."""
        inputs = self.combiner_inputs
        with self.clock.stage("predict"):
            return self.networks.log_odds("combiner", inputs)

    @cached_property
    def adapted(self) -> Adapted:
        from tactic.networks.checkpoint import load_checkpoint

        backbone, network = self.start or load_checkpoint(self.networks.path("prior"))
        inputs = None if self.start else self.prior_inputs
        return self.adaptation(backbone, network, self.searched, inputs, self.rng, self.clock)

    @cached_property
    def blend_inputs(self) -> Floats:
        prior, combined = _as_input(self.prior[..., :1]), _as_input(self.combined[..., :1])
        adapted = _as_input(log_odds_of_logits(self.adapted.logits))
        return np.concatenate(
            [combined, adapted - combined, adapted - prior, self.adapted.statistics()], axis=-1
        )

    @cached_property
    def blended(self) -> Floats:
        """The combination, corrected by the adapted network as far as the generated data can be trusted."""
        with self.clock.stage("predict"):
            return np.concatenate(
                [self.networks.log_odds("blend", self.blend_inputs), self.combined[..., 1:]], axis=-1
            )


def _as_input(log_odds: Floats) -> Floats:
    return (log_odds.clip(-SUREST, SUREST) / LOG_ODDS_SCALE).astype(np.float32)
