"""What a table or figure shows: a grid, with methods in the rows and data in the columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal[
    "table",
    "static_table",
    "training_sets",
    "shift_figure",
    "repair_figure",
    "workflow_figure",
    "ablation",
    "claims",
]


@dataclass(frozen=True)
class Column:
    label: str
    overrides: tuple[str, ...]
    variants: tuple[str, ...]
    """Overrides that the instances take in turn."""
    at_most: int | None
    instances: int | None
    """In place of the scale's number."""
    instances_setting: str
    """Which of the numbers in `scale.reproduce` is the scale's."""
    value: str | None
    one_table: bool
    """Whether the instances are one table, so that only the method's seed differs between them."""


@dataclass(frozen=True)
class Row:
    label: str
    overrides: tuple[str, ...]
    defaults: tuple[str, ...]
    """Overrides that yield to the user's and the scale's."""
    value: str
    """A name of `Record.figures`, unless the column has one."""
    paper: tuple[str, ...]
    """The published value in each column, empty where there is none; or no values at all."""
    minus: "Row | None"
    """What is subtracted, instance by instance."""
    is_users: bool

    def published(self, column: int) -> str:
        return self.paper[column] if self.paper else ""


@dataclass(frozen=True)
class Panel:
    title: str
    rows: tuple[Row, ...]
    unpooled: str = ""
    """The label of a column that pooled differences leave out."""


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
    """A column is undecided if `on_validation` stays under this: the model has not learnt the task."""
    pooled: bool = True
    """Whether differences are also taken over all columns together, with a verdict."""

    def on_validation(self, panel: Panel) -> Row | None:
        """The panel's first method on validation seeds, so that no test score decides which columns count."""
        if not self.undecided_below:
            return None
        first = panel.rows[0]
        overrides = (*first.overrides, "split=validation")
        return replace(first, label="i.i.d., on validation seeds", overrides=overrides, paper=(), minus=None)

    @property
    def is_users(self) -> bool:
        """Tell a user's own definition from those of `experiments/`."""
        return self.panels[0].rows[0].is_users
