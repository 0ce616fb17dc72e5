"""The sections of knowledge: checked, and turned into masks of edges and the targets of experiments."""

import os
import re
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.graphs.dag import reachability
from tactic.graphs.knowledge import Knowledge
from tactic.reading.cells import Remarks
from tactic.reading.edge_list import add_edge
from tactic.reading.knowledge.files import load_knowledge
from tactic.reading.variables.categories import label_key
from tactic.tables.names import NameIndex, listed, name_of, quoted, tidy
from tactic.tables.table import Table

SECTIONS = ("required", "forbidden", "tiers", "exogenous", "interventions")


class Rules:
    """Reads a file or mapping of knowledge about `names`. It may also name columns that were `left_out`."""

    def __init__(
        self,
        source: Any,
        names: Sequence[str],
        left_out: Sequence[str] = (),
        labels: Mapping[str, Any] | None = None,
    ) -> None:
        self._index, self._d = NameIndex([*names, *left_out], labels), len(names)
        self._quoted, self._where, self._content = list(map(quoted, self._index.names)), "knowledge", source
        if isinstance(source, str | os.PathLike):
            self._where = str(source)
            self._content = load_knowledge(Path(source).expanduser(), self._index.names)
        if not isinstance(self._content, Mapping):
            raise InputError(f"{self._where} must have sections among {listed(SECTIONS)}")
        for key in self._content.keys() - set(SECTIONS):
            raise InputError(f"{self._where}: unknown section {key!r}; the sections are {listed(SECTIONS)}")

    def knowledge(self) -> Knowledge:
        """Return the required and the forbidden edges, unless they contradict each other."""
        where, names, d = self._where, self._quoted, self._d
        required, forbidden, (tier, within) = self._edges("required"), self._edges("forbidden"), self._tiers()
        exogenous = np.zeros_like(forbidden)
        exogenous[:, self._places(_items(self._content.get("exogenous")), "exogenous")] = True
        clashes = {"is also forbidden": forbidden, "ends in an exogenous column": exogenous}
        for start, end in np.argwhere(required):
            edge = f"{where}: the required edge {names[start]} -> {names[end]}"
            if max(start, end) >= d:
                raise InputError(f"{edge} needs {names[max(start, end)]}, which was left out")
            for clash, mask in (clashes | {"lies within a tier that forbids it": within}).items():
                if mask[start, end]:
                    raise InputError(f"{edge} {clash}")
        backwards, reach = tier[:, None] > tier[None, :], reachability(required)
        if cycle := [names[node] for node in np.flatnonzero(reach.diagonal())]:
            raise InputError(f"{where}: the required edges form a cycle through {listed(cycle)}")
        for start, end in np.argwhere(reach & backwards):
            raise InputError(
                f"{where}: required edges lead from {names[start]} in tier {tier[start]:.0f} back to "
                f"{names[end]} in tier {tier[end]:.0f}; tiers are listed earliest first"
            )
        forbidden |= backwards | within | exogenous
        tiers = None if np.isnan(tier[:d]).all() else tier[:d]
        uncaused = exogenous[0, :d] if exogenous[0, :d].any() else None
        return Knowledge(required[:d, :d], forbidden[:d, :d] & ~np.eye(d, dtype=bool), tiers, uncaused)

    def with_targets(self, table: Table, remarks: Remarks) -> Table:
        """Tell `table` which columns each environment acts on. One that is not listed acts on none."""
        section, where = self._content.get("interventions"), f"{self._where}, interventions"
        if not _items(section) or section == {}:
            return table
        if not isinstance(section, Mapping):
            raise InputError(f"{where}: give a list of columns for each environment, as in {{drug: [mek]}}")
        if (environments := table.environments) is None:
            raise InputError(f"{where}: name the column that holds these labels with --environment")
        labels = list(map(quoted, environments.labels))
        places = {
            key: at for at, label in enumerate(environments.labels) for key in (label_key(label), label)
        }
        targets, unlisted = np.zeros((len(labels), len(self._quoted)), dtype=bool), set(range(len(labels)))
        for label, names in section.items():
            if (place := places.get(name_of(label), places.get(label_key(name_of(label))))) is None:
                raise InputError(
                    f"{where}: no row has {quoted(name_of(label))}; the labels are {listed(labels, 12)}"
                )
            targets[place, self._places(_items(names), "interventions")] = True
            unlisted.discard(place)
        table = replace(table, environments=replace(environments, targets=targets[:, : self._d]))
        acted_on = [self._quoted[column] for column in np.flatnonzero(targets.any(axis=0))]
        remarks.notes.append(f"The experiments act on {listed(acted_on, 20) or 'no column'}.")
        if unlisted:
            idle = listed(labels[place] for place in sorted(unlisted))
            remarks.notes.append(f"Not under interventions, and so taken to act on nothing: {idle}.")
        if lost := [self._quoted[at] for at in np.flatnonzero(targets.any(axis=0)) if at >= self._d]:
            remarks.warnings.append(f"Acted on, but left out, and so a hidden cause: {listed(lost)}.")
        if always := [self._quoted[column] for column in np.flatnonzero(table.acted_on.all(axis=0))]:
            remarks.warnings.append(f"Acted on in every row, so no cause can be found for {listed(always)}.")
        return table

    def _is_pattern(self, label: Hashable) -> bool:
        return isinstance(label, str) and label not in self._index and bool({"*", "?"} & set(label))

    def _places(self, labels: Iterable[Hashable], section: str) -> list[int]:
        """The columns that `labels` name. In a pattern, `*` is any text and `?` any character."""
        where, found = f"{self._where}, {section}", []
        for label in labels:
            if not self._is_pattern(label):
                found.append(self._index.place(label, where))
                continue
            pattern = (
                re.escape(re.sub(r"\*+", "*", tidy(str(label)))).replace(r"\*", ".*").replace(r"\?", ".")
            )
            fitting = [at for at, name in enumerate(self._index.names) if re.fullmatch(pattern, tidy(name))]
            if not fitting:
                raise InputError(f"{where}: no column fits the pattern {quoted(str(label))}")
            found += [place for place in fitting if place < self._d]
        return found

    def _edges(self, section: str) -> Bools:
        graph, where = np.zeros((len(self._quoted),) * 2, dtype=bool), f"{self._where}, {section}"
        for entry in _items(self._content.get(section)):
            if not isinstance(entry, list | tuple) or len(entry) != 2:
                raise InputError(f"{where}: write each edge as [source, target], not {reprlib.repr(entry)}")
            if any(map(self._is_pattern, entry)):
                graph[np.ix_(*(self._places([end], section) for end in entry))] = True
            else:
                add_edge(graph, self._index, entry[0], entry[1], where)
        return graph & ~np.eye(len(graph), dtype=bool)

    def _tiers(self) -> tuple[Floats, Bools]:
        """Each column's tier from 1, or NaN, which is neither earlier nor later; and edges banned within."""
        where, tiers = f"{self._where}, tiers", list(map(self._tier, _items(self._content.get("tiers"))))
        tier = np.full(len(self._quoted), np.nan)
        for number, (labels, _) in enumerate(tiers, 1):
            for place in self._places((label for label in labels if not self._is_pattern(label)), "tiers"):
                if tier[place] < number:
                    raise InputError(
                        f"{where}: {self._quoted[place]} is in tiers {tier[place]:.0f} and {number}"
                    )
                tier[place] = number
        # A pattern takes the columns that no tier names, and that no earlier pattern took.
        for number, (labels, _) in enumerate(tiers, 1):
            tier[[at for at in self._places(labels, "tiers") if np.isnan(tier[at])]] = number
        closed = np.isin(tier, [number for number, (_, forbids) in enumerate(tiers, 1) if forbids])
        return tier, (tier[:, None] == tier[None, :]) & closed[:, None]

    def _tier(self, entry: Any) -> tuple[list[Hashable], bool]:
        if isinstance(entry, Mapping) and "names" in entry and entry.keys() <= {"names", "within"}:
            if (within := entry.get("within", "allowed")) in ("allowed", "forbidden"):
                return _items(entry["names"]), within == "forbidden"
        elif isinstance(entry, Iterable) and not isinstance(entry, str | Mapping):
            return list(entry), False
        raise InputError(
            f"{self._where}, tiers: write each tier as [name, name, ...] or "
            f"{{names: [...], within: forbidden}}, not {reprlib.repr(entry)}"
        )


def _items(section: Any) -> list[Any]:
    """A list as it is, one item as a list, and YAML's ways of writing nothing as an empty one."""
    if section is None or (isinstance(section, str) and section in ("", "null", "~")):
        return []
    return (
        list(section)
        if isinstance(section, Iterable) and not isinstance(section, str | Mapping)
        else [section]
    )
