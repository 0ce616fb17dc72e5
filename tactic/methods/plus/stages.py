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
from tactic.methods.plus.beliefs import apply_knowledge, edge_probabilities, log_odds_of_logits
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
LARGEST_LOG_ODDS = 14.0
"""The largest log-odds that one network passes to the next."""


class Networks:
    """This reads the checkpoints in a folder, each when it is first needed.

    A part, such as the prior, may have several members: networks of one shape whose answers are averaged.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, list[StoredNetwork]] = {}

    def path(self, part: str, member: int = 0) -> Path:
        """Return where a member of `part` is stored, whether or not it exists."""
        return self.folder / (f"{part}-{member + 1}.safetensors" if member else f"{part}.safetensors")

    def members(self, part: str) -> list[Path]:
        """Return the files of all members of `part`."""
        further = (self.path(part, member) for member in count(1))
        return [self.path(part), *takewhile(Path.exists, further)]

    def log_odds(self, part: str, inputs: Floats) -> Floats:
        """Return the mean answer of the members of `part` to the (d, d, statistics) `inputs`."""
        if part not in self._loaded:
            self._loaded[part] = list(map(StoredNetwork, self.members(part)))
        return np.mean([network(inputs) for network in self._loaded[part]], axis=0)


@dataclass(eq=False)
class Stages:
    """This runs each stage of TACTIC+ once, when it is first asked for.

    Answers are (d, d, 2) log-odds: of i -> j against no edge, and of a hidden common cause. Checkpoints that
    were trained without hidden causes give only the first. The clock names the stages as the paper's method
    does, so the prior is timed as `seed` and the search as `refine`.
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
        """Return the table's pair statistics."""
        with self.clock.stage("seed"):
            return table_statistics(self.table)

    @cached_property
    def prior(self) -> Floats:
        """Return the answer of the pretrained networks to the pair statistics."""
        with self.clock.stage("seed"):
            return self.networks.log_odds("prior", self.prior_inputs)

    @cached_property
    def searched(self) -> Searched:
        """Return the posteriors over DAGs, among the candidate parents that the prior suggests."""
        guess = apply_knowledge(self.knowledge, edge_probabilities(self.prior))
        with self.clock.stage("refine"):
            return self.search(self.table, guess, self.knowledge, self.rng)

    @cached_property
    def combiner_inputs(self) -> Floats:
        """Return the prior's answer and inputs, together with the statistics of the search."""
        with self.clock.stage("refine"):
            regressions, counts = search_statistics(self.searched)
            prior = _as_input(self.prior)
            # A combiner corrects its first input for edges, and its last for hidden causes.
            edges, hidden_causes = prior[..., :1], prior[..., -1:]
            return np.concatenate([edges, regressions, self.prior_inputs, counts, hidden_causes], axis=-1)

    @cached_property
    def combined(self) -> Floats:
        """Return the prior's answer as the combiner corrects it by the search."""
        inputs = self.combiner_inputs
        with self.clock.stage("predict"):
            return self.networks.log_odds("combiner", inputs)

    @cached_property
    def adapted(self) -> Adapted:
        """Fine-tune a network on tables generated from the searched graphs, and return what it finds."""
        from tactic.networks.checkpoint import load_checkpoint

        backbone, network = self.start or load_checkpoint(self.networks.path("prior"))
        inputs = None if self.start else self.prior_inputs
        return self.adaptation(backbone, network, self.searched, inputs, self.rng, self.clock)

    @cached_property
    def blend_inputs(self) -> Floats:
        """Return the combined answer, how the fine-tuned network differs, and how well the generated data
        fit.
        """
        prior, combined = _as_input(self.prior[..., :1]), _as_input(self.combined[..., :1])
        adapted = _as_input(log_odds_of_logits(self.adapted.logits))
        return np.concatenate(
            [combined, adapted - combined, adapted - prior, self.adapted.statistics()], axis=-1
        )

    @cached_property
    def blended(self) -> Floats:
        """Return the combined answer, corrected by the fine-tuned network as far as that can be trusted."""
        with self.clock.stage("predict"):
            return np.concatenate(
                [self.networks.log_odds("blend", self.blend_inputs), self.combined[..., 1:]], axis=-1
            )


def _as_input(log_odds: Floats) -> Floats:
    return (log_odds.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS) / LOG_ODDS_SCALE).astype(np.float32)
