"""gCastle's algorithms (Zhang et al., 2021), which need the `gcastle` extra."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from tactic.errors import InputError, UnavailableError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.baselines.contract import discovery_of, refuse_knowledge, seeded_globals
from tactic.methods.discovery import Discovery, Method
from tactic.tables.table import Table


@dataclass(frozen=True)
class GCastle(Method):
    """This runs the class of `castle.algorithms` that `algorithm` names, with `options` as its arguments."""

    algorithm: Literal["Notears", "NotearsNonlinear", "GOLEM", "PC", "GES"]
    options: Mapping[str, Any] = field(default_factory=dict)
    revision: ClassVar[int] = 1

    def __call__(self, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
        """Return the algorithm's graph, with the library's draws seeded from `rng`."""
        refuse_knowledge(f"gCastle's {self.algorithm}", knowledge)
        with seeded_globals(rng) as seed, _algorithms(seed) as algorithms:
            try:
                model = getattr(algorithms, self.algorithm)(**self.options)
            except (TypeError, ValueError) as error:
                raise InputError(f"gCastle's {self.algorithm} refuses method.options: {error}") from error
            model.learn(table.values.copy())
        return discovery_of((np.asarray(model.causal_matrix) != 0) & ~np.eye(table.d, dtype=bool))


@contextmanager
def _algorithms(seed: int) -> Iterator[Any]:
    """gCastle sets torch's default type and the root logger as it loads: keep both from leaking out."""
    root = logging.getLogger()
    level, handlers = root.level, list(root.handlers)
    try:
        import torch

        dtype = torch.get_default_dtype()
        import castle.algorithms
    except ImportError as error:
        raise UnavailableError(f"gCastle is not installed ({error}): install tactic-scl[gcastle]") from error
    finally:
        root.setLevel(level)
        root.handlers[:] = handlers
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            torch.set_default_dtype(torch.float64)
            yield castle.algorithms
    finally:
        torch.set_default_dtype(dtype)
