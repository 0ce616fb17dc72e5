"""Tables with known graphs or effects, one to a folder. docs/datasets.md describes the layout."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tactic.datasets.instance import Among, Instance
from tactic.datasets.real.case_table import ENVIRONMENT, read_case_effects, read_case_lags, read_case_table
from tactic.errors import InputError
from tactic.reading.edge_list import read_edge_list
from tactic.reading.knowledge.rules import Rules
from tactic.tables.names import NameIndex, listed, quoted
from tactic.tables.table import Environments, Table

DATA, TRUTH, ABSENT, ABOUT = GRAPH_FILES = ("data.csv", "truth.csv", "absent.csv", "about.json")
EFFECTS, KNOWLEDGE = EFFECT_FILES = ("effects.csv", "knowledge.yaml")


def case_names(path: Path) -> list[str]:
    """List the folders in `path` that hold a case."""
    names = sorted(file.parent.name for file in path.expanduser().glob(f"*/{DATA}"))
    if not names:
        raise InputError(
            f"data.path must hold a folder for each case, with {DATA} and {TRUTH}: {path} has none"
        )
    return names


@dataclass(frozen=True)
class Case:
    """The table in the folder `path`/`name`, with shuffled columns and its known graph or effects."""

    path: Path
    name: str
    environments: bool = True
    """False pools the rows of all environments."""
    revision: ClassVar[int] = 1

    @property
    def folder(self) -> Path:
        """The folder that holds the case's files."""
        return self.path.expanduser() / self.name

    def input_files(self) -> list[Path]:
        """List the files that the case is read from. Its knowledge is read only for its effects."""
        if not (self.folder / DATA).is_file():
            raise InputError(f"data.name must be one of {listed(case_names(self.path))}, not {self.name!r}")
        has_effects = (self.folder / EFFECTS).is_file()
        if not (has_effects or (self.folder / TRUTH).is_file()):
            raise InputError(f"the case {self.name!r} has no {TRUTH} and no {EFFECTS}")
        names = GRAPH_FILES + EFFECT_FILES if has_effects else GRAPH_FILES
        return [self.folder / name for name in names if (self.folder / name).is_file()]

    def __call__(self, rng: np.random.Generator) -> Instance:
        """Read the case. `rng` only shuffles its columns."""
        files = {path.name for path in self.input_files()}
        about, table = self._about(), read_case_table(self.folder / DATA)
        table = replace(table, environments=self._environments(table, about.get("targets")))
        no_edges = np.zeros((table.d, table.d), dtype=bool)
        truth, absent = (
            read_edge_list(self.folder / name, table.names) if name in files else no_edges
            for name in (TRUTH, ABSENT)
        )
        for cause, effect in np.argwhere(truth & absent):
            edge = f"{quoted(table.names[cause])} -> {quoted(table.names[effect])}"
            raise InputError(f"the case {self.name!r} lists {edge} in both {TRUTH} and {ABSENT}")
        complete = TRUTH in files and about.get("complete", ABSENT not in files)
        instance = Instance(table, truth, ~np.eye(table.d, dtype=bool) if complete else truth | absent)
        if TRUTH in files:
            instance = replace(instance, lags=read_case_lags(self.folder / TRUTH, table))
        if EFFECTS in files:
            among: Among = "treated" if about.get("estimand") == "ATT" else "all"
            instance = replace(instance, effects=read_case_effects(self.folder / EFFECTS, table, among))
        if KNOWLEDGE in files:
            instance = replace(instance, knowledge=Rules(self.folder / KNOWLEDGE, table.names).knowledge())
        return instance.shuffled(rng)

    def _about(self) -> dict[str, Any]:
        path, where = self.folder / ABOUT, f"{self.name}/{ABOUT}"
        try:
            about = json.loads(path.read_bytes()) if path.is_file() else {}
        except ValueError as error:
            raise InputError(f"{where} is not JSON: {error}") from error
        if not isinstance(about, dict) or not isinstance(about.get("complete", True), bool):
            raise InputError(f"{where} must be an object, whose 'complete' is true or false")
        if about.get("estimand", "ATE") not in ("ATE", "ATT"):
            raise InputError(f"{where}: 'estimand' must be ATE or ATT, not {about['estimand']!r}")
        targets = about.get("targets") or {}
        if not isinstance(targets, dict) or not all(isinstance(names, list) for names in targets.values()):
            raise InputError(f"{where}: 'targets' must give a list of columns for each environment")
        return about

    def _environments(self, table: Table, targets: dict[str, list[str]] | None) -> Environments | None:
        """Return the table's environments with their targets. One that is not listed acts on nothing."""
        where, found = f"{self.name}/{ABOUT}, targets", table.environments
        if not (self.environments and targets):
            return found if self.environments else None
        if found is None:
            raise InputError(f"{where}: {DATA} has no column {ENVIRONMENT!r}")
        columns, acted_on = NameIndex(table.names), np.zeros((len(found.labels), table.d), dtype=bool)
        for label, names in targets.items():
            if label not in found.labels:
                raise InputError(f"{where}: no row has the environment {quoted(label)}")
            acted_on[found.labels.index(label), [columns.place(str(name), where) for name in names]] = True
        return replace(found, targets=acted_on)
