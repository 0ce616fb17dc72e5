"""The files of `experiments/`. Each is a grid: methods in the rows, data in the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from tactic.errors import InputError
from tactic.harness.config import config_folder

Kind = Literal[
    "table", "static_table", "training_sets", "shift_figure", "workflow_figure", "ablation", "claims"
]
GROUPS = {"all": "", "ablations": "ablation_", "claims": "claims_"}
"""Names for all the experiments with a prefix."""


@dataclass(frozen=True)
class Column:
    label: str
    overrides: tuple[str, ...]
    variants: tuple[str, ...]
    """Overrides that the instances take in turn."""
    at_most: int | None
    timed: bool
    value: str | None


@dataclass(frozen=True)
class Row:
    label: str
    overrides: tuple[str, ...]
    value: str
    """A name of `Record.figures`, unless the column has one."""
    paper: tuple[str, ...]
    """The published value in each column, empty where there is none; or no values at all."""
    minus: "Row | None"
    """What is subtracted, instance by instance."""

    def published(self, column: int) -> str:
        return self.paper[column] if self.paper else ""


@dataclass(frozen=True)
class Panel:
    title: str
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    columns: tuple[Column, ...]
    panels: tuple[Panel, ...]
    kind: Kind = "table"
    row_heading: str = "Method"
    notes: Sequence[str] = ()
    undecided_below: float = 0
    """A column is undecided if a panel's first row stays under this: the model has not learnt the task."""
    pooled: bool = True
    """Whether differences are also taken over all columns together, with a verdict."""


def experiments_folder() -> Path:
    return config_folder().with_name("experiments")


def experiment_names() -> list[str]:
    """Tables by their number, then the figures, the claims and the ablations."""

    def place(name: str) -> tuple[int, int, str]:
        group = next(
            (i for i, start in enumerate(("table", "figure", "claims")) if name.startswith(start)), 3
        )
        return group, int(re.sub(r"\D", "", name) or 0), name

    return sorted((path.stem for path in experiments_folder().glob("*.yaml")), key=place)


def load_experiments(names: Sequence[str]) -> list[Experiment]:
    known, wanted = experiment_names(), set()
    for name in names:
        if name not in known and name not in GROUPS:
            raise InputError(f"there is no experiment {name!r}; choose from {', '.join([*GROUPS, *known])}")
        wanted |= {other for other in known if other.startswith(GROUPS[name])} if name in GROUPS else {name}
    methods, data = _read("catalogue/methods"), _read("catalogue/data")
    return [_experiment(name, methods, data) for name in known if name in wanted]


def _read(name: str) -> dict[str, Any]:
    """Every value comes as text, so that a published figure keeps its digits."""
    return yaml.load((experiments_folder() / f"{name}.yaml").read_bytes(), yaml.BaseLoader)


def _experiment(name: str, methods: dict[str, Any], data: dict[str, Any]) -> Experiment:
    def column(given: Any) -> Column:
        given = {"data": given} if isinstance(given, str) else given
        both = data[given["data"]] | given
        overrides = _overrides(data[given["data"]], given)
        variants, at_most = tuple(both.get("variants", ())), int(both.get("at_most", 0)) or None
        return Column(
            both["label"], overrides, variants, at_most, both.get("timed") == "true", both.get("value")
        )

    def row(given: dict[str, Any], panel: dict[str, Any]) -> Row:
        method = methods[given["method"]]
        return Row(
            given.get("label", method["label"]),
            _overrides(method, panel, given),
            given.get("value", panel.get("value", "auroc")),
            tuple(given.get("paper", ())),
            row(given["minus"], panel) if "minus" in given else None,
        )

    definition = _read(name)
    definition["columns"] = tuple(map(column, definition["columns"]))
    definition["panels"] = tuple(
        Panel(panel.get("title", ""), tuple(row(given, panel) for given in panel["rows"]))
        for panel in definition["panels"]
    )
    definition["undecided_below"] = float(definition.get("undecided_below", 0))
    definition["pooled"] = definition.get("pooled") != "false"
    return Experiment(name, **definition)


def _overrides(*parts: dict[str, Any]) -> tuple[str, ...]:
    return tuple(text for part in parts for text in part.get("overrides", "").split())
