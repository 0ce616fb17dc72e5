"""How the networks of TACTIC+ are made: each is trained on what the ones before it say about simulations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tactic.arrays import Floats
from tactic.datasets.instance import Instance
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.canonical import canonical
from tactic.methods.plus.curriculum import curriculum
from tactic.methods.plus.method import TacticPlus
from tactic.methods.plus.stages import Networks, Stages
from tactic.networks.checkpoint import save_checkpoint
from tactic.networks.checkpoint_header import SHIPPED
from tactic.networks.pair.backbone import Combiner, Prior
from tactic.tables.row_order import is_serial
from tactic.training.pretraining import pretrain
from tactic.training.settings import Training
from tactic.training.shards import Examples, make_examples, work_name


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

    def __post_init__(self) -> None:
        if len(self.shares) != len(self.columns) or min(self.shares, default=0) < 1:
            raise InputError("pretraining needs a positive share for each number of columns")
        if self.tables < 2 * len(self.columns) or min(self.columns) < 2:
            raise InputError("pretraining needs at least 2 tables of each size, and at least 2 columns")


@dataclass(frozen=True)
class Recipe:
    """A recipe says how to pretrain the three networks of TACTIC+, in this order."""

    prior: PretrainingStage
    combiner: PretrainingStage
    blend: PretrainingStage

    def follow(self, method: TacticPlus, seed: int, out: Path) -> Iterator[tuple[Path, Floats]]:
        """Write each checkpoint into `out`, and yield it with its loss curve.

        Work in progress is kept under `out/work`, named by all that it depends on. So a repeated call
        goes on where the last one stopped, and changed settings redo just what they affect.
        """
        networks, history = Networks(out), repr(seed)
        for part, preceding_step in (
            ("prior", None),
            ("combiner", method.search),
            ("blend", method.adaptation),
        ):
            settings: PretrainingStage = getattr(self, part)
            history += repr(preceding_step)
            folder = out / "work" / f"{part}-{work_name(history)}"
            examples = self.examples(part, method, seed, networks, folder)
            history += repr(settings)
            inputs = next(iter(examples.values()))[0].shape[-1]
            size = settings.width, settings.depth
            backbone = Prior(*size) if part == "prior" else Combiner(*size, inputs, part == "combiner")
            starts = _checkpoints(settings.start) if settings.start else [None]
            for path in networks.members(part)[1 + len(settings.further_members) :]:
                path.unlink()
            for member, steps in enumerate([settings.training.steps, *settings.further_members]):
                if member:
                    history += repr(steps)
                training, progress = replace(settings.training, steps=steps), folder / work_name(history)
                start = starts[min(member, len(starts) - 1)]
                network, losses = pretrain(backbone, examples, training, seed + member, progress, start)
                save_checkpoint(networks.path(part, member), backbone, network)
                yield networks.path(part, member), losses

    def examples(
        self, part: str, method: TacticPlus, seed: int, networks: Networks, folder: Path
    ) -> Examples:
        """Simulate the tables for the network `part`, and keep its inputs and labels for them in `folder`."""

        def encode(instance: Instance, rng: np.random.Generator) -> Floats:
            table = instance.table
            form = canonical(table, table.n, is_serial(table), rng)
            stages = Stages(
                form.prepared, Knowledge.none(table.d), networks, method.search, method.adaptation, rng
            )
            return form.restore_pairs(getattr(stages, f"{part}_inputs"))

        settings: PretrainingStage = getattr(self, part)
        sizes = dict(zip(settings.columns, settings.shares, strict=True))
        return make_examples(folder, curriculum(part, settings.tables, sizes, seed), encode, True)


def _checkpoints(name: str) -> list[Path]:
    """Return the files of the shipped network `name`, or else `name` as a path."""
    shipped = Networks(SHIPPED)
    return shipped.members(name) if shipped.path(name).is_file() else [Path(name).expanduser()]
