"""Tables with known graphs, one to a folder. docs/datasets.md describes the layout."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tactic.datasets.instance import Instance
from tactic.datasets.real.case_table import ENVIRONMENT, read_case_table
from tactic.errors import InputError
from tactic.reading.edge_list import read_edge_list
from tactic.tables.names import NameIndex, listed, quoted
from tactic.tables.table import Environments, Table

DATA, TRUTH, ABSENT, ABOUT = FILES = ("data.csv", "truth.csv", "absent.csv", "about.json")


def case_names(path: Path) -> list[str]:
    names = sorted(file.parent.name for file in path.expanduser().glob(f"*/{DATA}"))
    if not names:
        raise InputError(
            f"data.path must hold a folder for each case, with {DATA} and {TRUTH}: {path} has none"
        )
    return names


@dataclass(frozen=True)
class Case:
    """The table and graph in the folder `path`/`name`, with shuffled columns."""

    path: Path
    name: str
    environments: bool = True
    """False pools the rows of all environments."""
    revision: ClassVar[int] = 1

    @property
    def folder(self) -> Path:
        return self.path.expanduser() / self.name

    def input_files(self) -> list[Path]:
        if not (self.folder / DATA).is_file():
            raise InputError(f"data.name must be one of {listed(case_names(self.path))}, not {self.name!r}")
        if not (self.folder / TRUTH).is_file():
            raise InputError(f"the case {self.name!r} has no {TRUTH}")
        return [self.folder / name for name in FILES if (self.folder / name).is_file()]

    def __call__(self, rng: np.random.Generator) -> Instance:
        has_absent = self.folder / ABSENT in self.input_files()
        about, table = self._about(), read_case_table(self.folder / DATA)
        table = replace(table, environments=self._environments(table, about.get("targets")))
        truth = read_edge_list(self.folder / TRUTH, table.names)
        absent = read_edge_list(self.folder / ABSENT, table.names) if has_absent else np.zeros_like(truth)
        for cause, effect in np.argwhere(truth & absent):
            edge = f"{quoted(table.names[cause])} -> {quoted(table.names[effect])}"
            raise InputError(f"the case {self.name!r} lists {edge} in both {TRUTH} and {ABSENT}")
        known = ~np.eye(table.d, dtype=bool) if about.get("complete", not has_absent) else truth | absent
        return Instance(table, truth, known).shuffled(rng)

    def _about(self) -> dict[str, Any]:
        path, where = self.folder / ABOUT, f"{self.name}/{ABOUT}"
        try:
            about = json.loads(path.read_bytes()) if path.is_file() else {}
        except ValueError as error:
            raise InputError(f"{where} is not JSON: {error}") from error
        if not isinstance(about, dict) or not isinstance(about.get("complete", True), bool):
            raise InputError(f"{where} must be an object, whose 'complete' is true or false")
        targets = about.get("targets") or {}
        if not isinstance(targets, dict) or not all(isinstance(names, list) for names in targets.values()):
            raise InputError(f"{where}: 'targets' must give a list of columns for each environment")
        return about

    def _environments(self, table: Table, targets: dict[str, list[str]] | None) -> Environments | None:
        """The table's environments with their targets. One that `targets` leaves out acts on nothing."""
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
