"""What a table or figure shows: a grid, with methods in the rows and data in the columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

Kind = Literal[
    "table",
    "ablation",
    "claims",
    "by_source",
    "sources",
    "listing",
    "static_table",
    "training_sets",
    "repair_figure",
    "shift_figure",
    "speed_figure",
    "workflow_figure",
]


@dataclass(frozen=True)
class Column:
    """A column names the instances on which every row is measured."""

    label: str
    overrides: tuple[str, ...]
    variants: tuple[str, ...]
    """The instances take these overrides in turn."""
    at_most: int | None
    instances: int | None
    """If given, this replaces the scale's number of instances."""
    instances_setting: str
    """This names the setting of `scale.reproduce` that holds the scale's number."""
    value: str | None
    """If given, this replaces the value that each row shows."""
    one_table: bool
    """This is true if the instances are one table, so that only the method's seed differs between them."""
    minus: "Column | None" = None
    """This column is subtracted, instance by instance."""
    needs: str = ""
    """The column has jobs only if the user gives this setting, such as the folder of its data."""
    note: str = ""


@dataclass(frozen=True)
class Row:
    """A row names a method, and the value of its records that the cells show."""

    label: str
    overrides: tuple[str, ...]
    defaults: tuple[str, ...]
    """These overrides yield to the user's and the scale's."""
    value: str
    """This is a name of `Record.figures`, or one of `tactic.studies.values`."""
    paper: tuple[str, ...]
    """This holds the published value for each column, or no values at all."""
    minus: "Row | None"
    """This row is subtracted, instance by instance."""
    is_users: bool
    note: str = ""
    if_missing: str = ""
    """This explains a cell for which the store holds no record."""
    file: str = ""
    """In a table by source, this CSV file of the store holds the row's scores."""

    def published(self, column: int) -> str:
        """Return the paper's value for the column with this index, or an empty text."""
        return self.paper[column] if self.paper else ""


@dataclass(frozen=True)
class Panel:
    """A panel is a group of rows under one title."""

    title: str
    rows: tuple[Row, ...]
    unpooled: str = ""
    """Pooled differences leave out the column with this label."""
    instances: int | None = None
    """If given, this replaces every column's number of instances."""
    target: tuple[str, ...] = ()
    """These are the paper's figures, one for each column, that every row is judged against."""


@dataclass(frozen=True)
class Experiment:
    """An experiment is the definition of one table or figure."""

    name: str
    title: str
    columns: tuple[Column, ...]
    panels: tuple[Panel, ...]
    kind: Kind = "table"
    row_heading: str = "Method"
    notes: Sequence[str] = ()
    undecided_below: float = 0
    """A column is undecided if `on_validation` stays under this, since the model has not learnt the task."""
    pooled: bool = True
    """This is true if differences are also taken over all columns together."""
    is_users: bool = False
    """This tells a user's own definition from those of `experiments/`."""
    scores_unfinished: bool = False
    """This is true if a job that failed or timed out scores as a graph without edges."""
    file: str = ""
    """A listing shows this CSV file of the store."""
    headings: Sequence[str] = ()
    """A listing gives the file's columns these headings."""

    @property
    def rows(self) -> list[Row]:
        """Return the rows of all panels."""
        return [row for panel in self.panels for row in panel.rows]

    def columns_of(self, panel: Panel) -> tuple[Column, ...]:
        """Return the columns, with the panel's own number of instances if it has one."""
        if panel.instances is None:
            return self.columns
        return tuple(_with_instances(column, panel.instances) for column in self.columns)

    def on_validation(self, panel: Panel) -> Row | None:
        """Return the panel's first method on validation seeds, which decide the columns that count."""
        if not self.undecided_below:
            return None
        first = panel.rows[0]
        overrides = (*first.overrides, "split=validation")
        label = "i.i.d. training, on validation instances"
        return replace(first, label=label, overrides=overrides, paper=(), minus=None)

    def cells(self) -> Iterator[tuple[Row, Column]]:
        """Yield every row and column whose jobs the experiment needs, with those that are subtracted."""
        if self.kind == "training_sets":
            return
        for panel in self.panels:
            shown = filter(None, (*panel.rows, self.on_validation(panel)))
            rows = [term for row in shown for term in (row, row.minus) if term]
            columns = [term for column in self.columns_of(panel) for term in (column, column.minus) if term]
            yield from product(rows, columns)


def _with_instances(column: Column, instances: int) -> Column:
    minus = column.minus and _with_instances(column.minus, instances)
    return replace(column, instances=instances, minus=minus)
