"""How the networks of TACTIC+ are made: each is trained on what the ones before it say about simulations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

import jax
import numpy as np

from tactic.arrays import Floats, Ints
from tactic.datasets.instance import Instance
from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.errors import InputError
from tactic.graphs.hidden import pairs_sharing
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.canonical import canonical
from tactic.methods.plus.curriculum import curriculum
from tactic.methods.plus.method import TacticPlus
from tactic.methods.plus.stages import INPUT_NAMES, Networks, Stages
from tactic.networks.checkpoint import save_checkpoint
from tactic.networks.checkpoint_header import SHIPPED
from tactic.networks.pair.backbone import Combiner, Prior
from tactic.networks.pair.layers import DELAYED, EDGE, FACTOR, FEEDBACK, HIDDEN
from tactic.networks.pair.statistics.search_catalogue import ANSWERS
from tactic.tables.row_order import is_serial
from tactic.training.pretraining import pretrain
from tactic.training.settings import Training
from tactic.training.shards import Examples, make_examples, shared_out, work_name


@dataclass(frozen=True)
class PretrainingStage:
    """A stage sets the simulations, the size and the training of one network."""

    tables: int
    columns: tuple[int, ...]
    shares: tuple[int, ...]
    """How often each number of columns occurs, relative to the others."""
    width: int
    depth: int
    training: Training
    start: str | None = None
    """A checkpoint to go on from, as a path or a shipped one's name. One of another width is ignored.

    Each member goes on from its own shipped checkpoint, or else from the last.
    """
    further_members: tuple[int, ...] = field(default=(), repr=False)
    """The steps of each further network that is trained on the same tables. Their log-odds are averaged."""
    unread: tuple[str, ...] = ()
    """The statistics that the network does without, by name or by a pattern such as `tail.*`."""
    dropout: float = 0.0
    """The share of its statistics that is hidden from the network in each training example."""

    def __post_init__(self) -> None:
        if len(self.shares) != len(self.columns) or min(self.shares, default=0) < 1:
            raise InputError("pretraining needs a positive share for each number of columns")
        if self.tables < 2 * len(self.columns) or min(self.columns) < 2:
            raise InputError("pretraining needs at least 2 tables of each size, and at least 2 columns")
        if not 0 <= self.dropout < 1:
            raise InputError(f"pretraining needs a dropout from 0 to under 1, not {self.dropout}")
        for pattern in self.unread:
            if not any(fnmatchcase(name, pattern) for name in INPUT_NAMES["combiner"]):
                raise InputError(f"no statistic is called {pattern!r}")

    def start_of(self, member: int) -> Path | None:
        """Return the checkpoint that this member goes on from, if any."""
        if not self.start:
            return None
        shipped = Networks(SHIPPED)
        starts = (
            shipped.members(self.start)
            if shipped.path(self.start).is_file()
            else [Path(self.start).expanduser()]
        )
        return starts[min(member, len(starts) - 1)]

    def backbone(self, part: str) -> Prior:
        """Return the settings of this stage's network, which is the prior or the combiner."""
        edge, *others = answers = [f"prior.{answer}" for answer in ANSWERS]
        names = [name for name in INPUT_NAMES[part] if name not in answers]
        read = tuple(name for name in names if not any(fnmatchcase(name, pattern) for pattern in self.unread))
        if part == "prior":
            return Prior(self.width, self.depth, read)
        return Combiner(self.width, self.depth, (edge, *read, *others))


@dataclass(frozen=True)
class SomeStatistics:
    """This shows a network the statistics that it `reads`, among those that are `stored`, with dropout.

    The prior's answers are never hidden, since the combiner adds its correction to them.
    """

    stored: tuple[str, ...]
    reads: tuple[str, ...]
    dropout: float

    def __call__(self, inputs: jax.Array, key: jax.Array) -> jax.Array:
        """Return the (d, d, reads) statistics of one training example."""
        kept = np.array([1 if name.startswith("prior.") else 1 - self.dropout for name in self.reads])
        chosen = inputs[..., np.array([self.stored.index(name) for name in self.reads])]
        return chosen * (jax.random.bernoulli(key, kept) / kept)[None, None]


@dataclass(frozen=True)
class Recipe:
    """A recipe says how to pretrain the two networks of TACTIC+, in this order."""

    prior: PretrainingStage
    combiner: PretrainingStage
    simulator: Simulator = field(default_factory=Simulator)
    """It draws the training tables, at each stage's numbers of columns."""

    def follow(self, method: TacticPlus, seed: int, out: Path) -> Iterator[tuple[Path, Floats]]:
        """Write each checkpoint into `out`, and yield it with its loss curve.

        Work in progress is kept under `out/work`, named by all that it depends on. So a repeated call
        goes on where the last one stopped, and changed settings redo just what they affect.
        """
        networks = Networks(out)
        history = repr([seed, INPUT_NAMES, *(path.read_bytes() for path in self.simulator.input_files())])
        for part, preceding_step in (("prior", None), ("combiner", method.search)):
            settings: PretrainingStage = getattr(self, part)
            history += repr(preceding_step)
            folder, backbone = out / "work" / f"{part}-{work_name(history)}", settings.backbone(part)
            examples = self.examples(part, method, seed, networks, folder)
            view = SomeStatistics(INPUT_NAMES[part], backbone.statistics, settings.dropout)
            history += repr([self.simulator, settings])
            for path in networks.members(part)[1 + len(settings.further_members) :]:
                path.unlink(missing_ok=True)
            lengths, progress = [settings.training.steps, *settings.further_members], []
            for steps in lengths:
                history += repr(steps)
                progress.append(folder / work_name(history))
            # Processes that run the same command take different members, and then wait for each other.
            for member in shared_out(progress):
                training = replace(settings.training, steps=lengths[member])
                start = settings.start_of(member)
                network, losses = pretrain(
                    backbone, examples, training, seed + member, progress[member], start, view
                )
                save_checkpoint(networks.path(part, member), backbone, network)
                yield networks.path(part, member), losses

    def examples(
        self, part: str, method: TacticPlus, seed: int, networks: Networks, folder: Path
    ) -> dict[int, Examples]:
        """Simulate the tables for the network `part`, and keep its inputs and labels for them in `folder`."""

        def encode(instance: Instance, rng: np.random.Generator) -> Floats:
            table = instance.table
            form = canonical(table, table.n, is_serial(table), rng)
            knowledge = (instance.knowledge or Knowledge.none(table.d)).select(form.columns)
            stages = Stages(form.prepared, knowledge, networks, method.search, method.adaptation, rng)
            return form.restore_pairs(getattr(stages, f"{part}_inputs"))

        settings: PretrainingStage = getattr(self, part)
        sizes = dict(zip(settings.columns, settings.shares, strict=True))
        return make_examples(
            folder, curriculum(part, self.simulator, settings.tables, sizes, seed), encode, labels_of
        )


def labels_of(instance: Instance) -> Ints:
    """Return the (d, d) labels of a simulated instance, with one bit for each answer of the networks."""
    truth, nothing = instance.truth, np.zeros_like(instance.truth)
    in_factor = nothing if instance.factors is None else pairs_sharing(instance.factors)
    truths = {
        EDGE: truth,
        HIDDEN: nothing if instance.confounded is None else instance.confounded & ~in_factor,
        FACTOR: in_factor,
        FEEDBACK: truth & truth.T,
        DELAYED: nothing if instance.lags is None else instance.lags[..., 1:].any(axis=-1),
    }
    return np.sum([marked << answer for answer, marked in truths.items()], axis=0, dtype=np.int8)
