"""The stages of TACTIC+ on one prepared table. Pretraining runs the same code to make its examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.past import Past, past_of
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.adaptation import Adaptation, Adapted
from tactic.methods.plus.beliefs import apply_knowledge, edge_probabilities, log_odds_of_logits
from tactic.methods.plus.search import Search, Searched
from tactic.methods.plus.search_statistics import search_statistics
from tactic.networks.pair.inference import StoredNetwork
from tactic.networks.pair.layers import EDGE, LOG_ODDS_SCALE
from tactic.networks.pair.statistics import catalogue, search_catalogue
from tactic.networks.pair.statistics.table import table_statistics, with_knowledge
from tactic.progress import Stopwatch
from tactic.tables.prepared import Prepared

if TYPE_CHECKING:
    from tactic.networks.backbone import Backbone, Network

INPUT_NAMES = {"prior": catalogue.NAMES, "combiner": search_catalogue.NAMES}
"""The two pretrained networks, in the order in which they are trained and used, and all they may read."""
LARGEST_LOG_ODDS = 14.0
"""The largest log-odds that one network passes to the next."""
ADAPTED_SHARE = 0.25
"""The fine-tuned network counts for this much beside the combined answer."""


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
        """Return the mean answer of the members of `part` to all its (d, d, statistics) `inputs`."""
        if part not in self._loaded:
            self._loaded[part] = list(map(StoredNetwork, self.members(part)))
        return np.mean([network(inputs, INPUT_NAMES[part]) for network in self._loaded[part]], axis=0)


@dataclass(eq=False)
class Stages:
    """This runs each stage of TACTIC+ once, when it is first asked for.

    Answers are (d, d, answers) log-odds, which `beliefs.py` explains. The clock names the stages as the
    paper's method does, so the prior is timed as `seed` and the search as `refine`.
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
    def past(self) -> Past | None:
        """Return the regressions of a series on its past."""
        return past_of(self.table)

    @cached_property
    def statistics(self) -> Floats:
        """Return the table's pair statistics, without those of the knowledge."""
        with self.clock.stage("seed"):
            return table_statistics(self.table, self.past)

    @cached_property
    def prior_inputs(self) -> Floats:
        """Return the pair statistics of the table and of the knowledge."""
        statistics = self.statistics
        with self.clock.stage("seed"):
            return with_knowledge(statistics, self.table, self.knowledge)

    @cached_property
    def prior(self) -> Floats:
        """Return the answer of the pretrained networks to the pair statistics."""
        inputs = self.prior_inputs
        with self.clock.stage("seed"):
            return self.networks.log_odds("prior", inputs)

    @cached_property
    def uninformed(self) -> Floats:
        """Return what the prior would answer without the knowledge."""
        return self.prior if self.knowledge.is_empty else self.networks.log_odds("prior", self.statistics)

    @cached_property
    def searched(self) -> Searched:
        """Return the posteriors over DAGs, among the candidate parents that the prior suggests."""
        guess = apply_knowledge(self.knowledge, edge_probabilities(self.prior))
        with self.clock.stage("refine"):
            return self.search(self.table, guess, self.knowledge, self.rng, self.past)

    @cached_property
    def combiner_inputs(self) -> Floats:
        """Return the prior's answers, the statistics of the search, and the prior's own inputs."""
        searched, answers = (
            self.searched,
            self.prior.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS) / LOG_ODDS_SCALE,
        )
        with self.clock.stage("refine"):
            not_given = len(search_catalogue.ANSWERS) - answers.shape[-1]
            parts: Sequence[Floats] = (
                np.pad(answers, ((0, 0), (0, 0), (0, not_given))),
                search_statistics(searched),
                self.prior_inputs,
            )
            return np.concatenate(parts, axis=-1, dtype=np.float32)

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
    def averaged(self) -> Floats:
        """Return the combined answer, with its log-odds of edges moved towards the fine-tuned network's."""
        log_odds = self.combined.copy()
        log_odds[..., EDGE] += ADAPTED_SHARE * (log_odds_of_logits(self.adapted.logits) - log_odds[..., EDGE])
        return log_odds
