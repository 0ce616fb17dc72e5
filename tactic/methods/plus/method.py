"""TACTIC+, the default method."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.errors import InputError, check_at_least
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.methods.plus.adaptation import Adaptation
from tactic.methods.plus.canonical import canonical
from tactic.methods.plus.search import Search
from tactic.methods.plus.stages import PARTS, Networks, Stages
from tactic.methods.tactic_network import init_files, starting_network
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import SHIPPED
from tactic.networks.sicl.network import Sicl
from tactic.tables.table import Table

UNSETTLED = 0.15
"""The disagreement between chains above which the user is warned."""


@dataclass(frozen=True)
class TacticPlus:
    until: Literal["prior", "search", "adaptation"]
    """The last stage that runs."""
    search: Search
    adaptation: Adaptation
    backbone: Backbone
    init: str
    """With `backbone`, the network that is fine-tuned; `shipped` is the prior itself."""
    weights: str
    """`shipped`, or a folder that `tactic pretrain` wrote."""
    threshold: float
    max_rows: int
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise InputError(f"method.threshold must lie between 0 and 1, not {self.threshold}")
        if isinstance(self.backbone, Sicl):
            raise InputError("TACTIC+ needs directed edges: backbone=sicl goes with method=tactic or static")
        check_at_least(20, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        form, networks = canonical(table.values, self.max_rows, rng), self._networks()
        start, warnings = self._start(networks, rng)
        known = knowledge.select(form.columns)
        run = Stages(form.values, known, networks, self.search, self.adaptation, rng, start)
        if len(form.values) < table.n:
            warnings.append(
                f"The method read a random {len(form.values)} of the {table.n} rows (see method.max_rows)."
            )

        logits = run.prior
        stages: dict[str, Floats] = {}
        traces: dict[str, Floats] = {}
        diagnostics: dict[str, float] = {}
        generated = None
        if self.until != "prior":
            logits, posterior = run.combined, run.searched.main
            stages |= {"prior": expit(run.prior), "search": posterior.edges}
            diagnostics |= {"search_is_exact": posterior.exact, "chain_disagreement": posterior.disagreement}
            if posterior.trace is not None:
                traces["score"] = posterior.trace
            if posterior.disagreement > UNSETTLED:
                warnings.append(
                    "The search's chains disagree on many edges; effort=thorough runs them longer."
                )
        if self.until == "adaptation":
            logits, adapted = run.blended, run.adapted
            stages |= {"combined": expit(run.combined), "adapted": expit(adapted.logits)}
            traces["loss"], generated = adapted.losses, form.restore_rows(adapted.generated)
            diagnostics["misfit"] = adapted.misfit.sum() / (table.d * (table.d - 1))

        probabilities = _given(known, logits)
        return Discovery(
            form.restore_pairs(probabilities),
            form.restore_pairs(known.choose_dag(probabilities, self.threshold).astype(float)) > 0,
            self.threshold,
            stages={name: form.restore_pairs(known.impose(scores)) for name, scores in stages.items()},
            traces=traces,
            diagnostics={name: float(value) for name, value in diagnostics.items()},
            seconds=dict.fromkeys(("seed", "refine", "generate", "train", "compile"), 0.0)
            | run.clock.seconds,
            warnings=tuple(warnings),
            generated=generated,
        )

    def input_files(self) -> list[Path]:
        return [*map(self._networks().path, PARTS), *init_files(self.backbone, self.init)]

    def _networks(self) -> Networks:
        return Networks(SHIPPED if self.weights == "shipped" else Path(self.weights))

    def _start(
        self, networks: Networks, rng: np.random.Generator
    ) -> tuple[tuple[Backbone, Network] | None, list[str]]:
        if self.until != "adaptation" or (self.init == "shipped" and self.backbone == networks["prior"][0]):
            return None, []
        backbone, network, warnings = starting_network(self.backbone, self.init, rng)
        caution = "The probabilities are calibrated for fine-tuning the prior, not another network."
        return (backbone, network), [*warnings, caution]


def _given(knowledge: Knowledge, logits: Floats) -> Floats:
    """Probabilities given `knowledge`: where j -> i is ruled out, i -> j competes only with no edge."""
    edge = expit(logits)
    ruled_out = ~knowledge.allowed.T
    return knowledge.impose(np.where(ruled_out, edge / np.maximum(1 - edge.T, edge), edge))
