"""TACTIC+, the default method."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from tactic.arrays import Bools, Floats, Ints
from tactic.errors import InputError, check_at_least
from tactic.fitting.sampling import sample_datasets
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.methods.plus import calibration, cautions
from tactic.methods.plus.adaptation import Adaptation
from tactic.methods.plus.beliefs import apply_knowledge, edge_probabilities
from tactic.methods.plus.between import discover_within_and_between
from tactic.methods.plus.calibration import Calibration
from tactic.methods.plus.canonical import Canonical, canonical, groups_of
from tactic.methods.plus.delays import choose_graph, with_delays
from tactic.methods.plus.factors import hidden_causes
from tactic.methods.plus.large.all_rows import usable_rows, with_weak_links
from tactic.methods.plus.large.neighbourhoods import (
    SMALLEST_GROUP,
    WIDEST,
    group_size,
    read_in_neighbourhoods,
)
from tactic.methods.plus.search import Search
from tactic.methods.plus.stages import INPUT_NAMES, Networks, Stages
from tactic.methods.plus.views import MAIN
from tactic.networks.backbone import Backbone
from tactic.networks.checkpoint_header import SHIPPED
from tactic.networks.pair.backbone import Pair
from tactic.tables.between import varies_only_between, without_lone_rows
from tactic.tables.contrasts import can_centre, level_codes
from tactic.tables.repeats import distinct_rows
from tactic.tables.row_order import is_serial
from tactic.tables.row_samples import keeping_rows
from tactic.tables.slow_series import has_clock
from tactic.tables.table import Table

MOST_DISAGREEMENT = 0.15
"""The disagreement between chains above which the user is warned."""
TIMED = ("seed", "refine", "generate", "train", "compile")
"""Times are recorded under the names of the paper's stages: the prior as `seed`, the search as `refine`."""
MORE_ROWS = 1.5
"""All rows are searched for weak links only if they are this many times as many as the networks read."""


@dataclass(eq=False)
class Answer:
    """An answer is what the stages found, in the canonical order of columns and before calibration."""

    log_odds: Floats
    part: str
    """The network whose calibration applies."""
    stages: dict[str, Floats] = field(default_factory=dict)
    traces: dict[str, Floats] = field(default_factory=dict)
    diagnostics: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    generated: Floats | None = None
    searched: Bools | None = None


@dataclass(frozen=True)
class TacticPlus(Method):
    """TACTIC+ reads a table with pretrained networks, and corrects their answer by a Bayesian search.

    It may then fine-tune at test time, as the paper's method does. docs/tactic-plus.md explains each stage.
    """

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
    """The probability above which a link enters the graph."""
    max_rows: int
    """The most rows that the networks and the search read."""
    serial: Literal["auto"] | bool = "auto"
    """Whether each row depends on those before it."""
    repeats: Literal["once", "keep"] = "once"
    """Whether rows that repeat another count once, or each time."""
    revision: ClassVar[int] = 3
    handles: ClassVar[tuple[str, ...]] = ("categories", "missing", "environments", "subjects", "rows", "wide")

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise InputError(f"method.threshold must lie between 0 and 1, not {self.threshold}")
        if type(self.backbone).__name__ == "Sicl":
            raise InputError("TACTIC+ needs directed edges: backbone=sicl goes with method=tactic or static")
        check_at_least(20, "method", max_rows=self.max_rows)

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return calibrated edge probabilities that obey `knowledge`, and the graph of the likely links."""
        groups = groups_of(table)
        if np.ptp(groups) and can_centre(level_codes(groups)) and not table.acted_on.any():
            between = varies_only_between(table.values, groups)
            if between.any():
                return discover_within_and_between(
                    self, table, knowledge, groups, between, self.threshold, rng
                )
        return self._discover(table, knowledge, rng)

    def _discover(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        used, form, warnings = self.prepare(table, rng)
        knowledge, is_wide = knowledge.select(form.columns), table.d > WIDEST
        run = Stages(form.prepared, knowledge, self._networks(), self.search, self.adaptation, rng)
        # Threads inside the linear algebra slow down all but the large products of a wide table's screening.
        with threadpool_limits(None if is_wide else 1):
            answer = self.answer(run)

        from_data = Calibration.load(run.networks.folder, answer.part).probabilities(
            answer.log_odds, run.past is not None
        )
        with run.clock.stage("refine"):
            from_data, row_warnings = _with_all_rows(used, form, from_data)
        scores, delays = apply_knowledge(knowledge, from_data), None
        if run.past is not None and run.past.max_lag:
            scores, delays = with_delays(scores, answer.log_odds, run.past, knowledge, is_wide)
        graph = choose_graph(scores, delays, knowledge, self.threshold)
        confounded, factors = hidden_causes(answer.log_odds, knowledge)

        warnings += [*row_warnings, *answer.warnings]
        if not (knowledge.is_empty or is_wide):
            names = [table.names[column] for column in form.columns]
            warnings += cautions.directions_overruled(
                names, edge_probabilities(run.uninformed), graph, knowledge
            )
        restore, back = form.restore_pairs, np.argsort(form.columns)
        return Discovery(
            restore(scores),
            restore(graph),
            self.threshold,
            chosen_by="link",
            confounded=None if confounded is None else restore(confounded),
            factors=None if factors is None else factors[:, back],
            delays=None
            if delays is None or run.past is None
            else form.restore_delays(delays, run.past.values),
            stages={
                name: restore(apply_knowledge(knowledge, scores)) for name, scores in answer.stages.items()
            },
            traces=answer.traces,
            diagnostics={name: float(value) for name, value in answer.diagnostics.items()},
            seconds=dict.fromkeys(TIMED, 0.0) | run.clock.seconds,
            warnings=tuple(warnings),
            generated=None if answer.generated is None else form.restore_rows(answer.generated),
            searched=None if answer.searched is None else np.stack([restore(dag) for dag in answer.searched]),
        )

    def prepare(self, table: Table, rng: np.random.Generator) -> tuple[Table, Canonical, list[str]]:
        """Return the rows that count, the canonical form in which the networks read them, and warnings."""
        used = keeping_rows(table, distinct_rows(table)) if self.repeats == "once" else table
        warnings, used = cautions.repeated_rows(used.n, table.n), without_lone_rows(used)
        is_open = self.serial == "auto" and table.serial is None
        serial = is_serial(used) if self.serial == "auto" else self.serial and table.serial is not False
        form = canonical(used, self.max_rows, serial, rng)
        if form.prepared.timeline is not None and is_open and not has_clock(table):
            warnings.append(cautions.SERIAL_ROWS)
        return used, form, warnings

    def answer(self, run: Stages) -> Answer:
        """Run the stages up to `until`, and collect their scores and diagnostics."""
        if len(run.knowledge.required) > WIDEST:
            return self._answer_in_neighbourhoods(run)
        if self.until == "prior":
            return Answer(run.prior, "prior")
        answer, posteriors = Answer(run.combined, "combiner"), run.searched.posteriors
        answer.stages = {"prior": edge_probabilities(run.prior), "search": posteriors.edges[MAIN]}
        answer.diagnostics = {
            "search_is_exact": posteriors.exact,
            "chain_disagreement": posteriors.disagreement[MAIN],
        }
        if posteriors.traces is not None:
            answer.traces["score"] = posteriors.traces[MAIN]
        if posteriors.disagreement[MAIN] > MOST_DISAGREEMENT:
            answer.warnings.append(cautions.UNSETTLED_CHAINS)
        if self.until == "adaptation":
            self._adapt(run, answer)
        else:
            with run.clock.stage("generate"):
                fits, graphs = run.searched.views.mechanisms, posteriors.sample(MAIN, 1, run.rng)
                [answer.generated] = sample_datasets(
                    fits, graphs, len(fits.data), self.adaptation.noise, run.rng
                )
        return answer

    def _adapt(self, run: Stages, answer: Answer) -> None:
        if not self._tunes_the_prior():
            from tactic.methods.tactic_network import starting_network

            backbone, network, warnings = starting_network(self.backbone, self.init, run.rng)
            run.start = backbone, network
            answer.warnings += [
                *warnings,
                "The probabilities are calibrated for fine-tuning the prior, not another network.",
            ]
        answer.log_odds, adapted, d = run.averaged, run.adapted, len(run.averaged)
        answer.stages |= {"combined": edge_probabilities(run.combined), "adapted": expit(adapted.logits)}
        answer.traces["loss"], answer.generated = adapted.losses, adapted.generated
        answer.searched = adapted.graphs
        answer.diagnostics["misfit"] = adapted.misfit.sum() / (d * (d - 1))

    def _answer_in_neighbourhoods(self, run: Stages) -> Answer:
        """Read a wide table in groups of columns, which are searched as long as they are few and large.

        Fine-tuning would take hours, so `until="adaptation"` searches the groups of any table in its place.
        """
        are_few = group_size(len(run.knowledge.required)) >= 2 * SMALLEST_GROUP
        searches = self.until == "adaptation" or (self.until == "search" and are_few)

        def answer(columns: Ints, rng: np.random.Generator) -> Floats:
            table, known = run.table.select(columns), run.knowledge.select(columns)
            part = Stages(table, known, run.networks, self.search, self.adaptation, rng)
            return part.combined if searches else part.prior

        with run.clock.stage("seed"):
            log_odds = read_in_neighbourhoods(run.table, run.past, answer, run.rng)
        return Answer(log_odds, "combiner" if searches else "prior")

    def input_files(self) -> list[Path]:
        """Return the checkpoints of the stages that run, and their calibration."""
        networks = self._networks()
        used = ["prior"] if self.until == "prior" else INPUT_NAMES
        files = [path for part in used for path in networks.members(part)]
        files += networks.folder.glob(calibration.FILE)
        if self.until != "adaptation" or self._tunes_the_prior():
            return files
        from tactic.methods.tactic_network import init_files

        return files + init_files(self.backbone, self.init)

    def _networks(self) -> Networks:
        return Networks(SHIPPED if self.weights == "shipped" else Path(self.weights).expanduser())

    def _tunes_the_prior(self) -> bool:
        return self.init == "shipped" and self.backbone == Pair()


def _with_all_rows(table: Table, form: Canonical, probabilities: Floats) -> tuple[Floats, list[str]]:
    """Add the weak links that the rows beyond the networks' sample show, and say which rows were read."""
    read = len(form.originals)
    if read == table.n:
        return probabilities, []
    usable = usable_rows(table)
    if form.prepared.timeline is not None:
        return probabilities, [
            f"The networks read {read:,} of the {table.n:,} rows, in stretches from the first to the last "
            "(see method.max_rows)."
        ]
    sample = f"The networks read a random {read:,} of the {table.n:,} rows (see method.max_rows)"
    if table.d > WIDEST or usable.sum() < MORE_ROWS * read:
        return probabilities, [f"{sample}."]
    complete = table if usable.all() else table.select_rows(usable)
    probabilities = with_weak_links(complete.select(form.columns), probabilities)
    return probabilities, [f"{sample}, and {usable.sum():,} were then searched for weak links."]
