"""Read the definitions in `experiments/`, and a user's own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import yaml

from tactic.errors import InputError
from tactic.harness.folders import experiments_folder
from tactic.studies.definitions import Column, Experiment, Kind, Panel, Row

GROUPS = {
    "all": "",
    "ablations": "ablation_",
    "claims": "claims_",
    "supplement": "supplement_",
    "plus": "plus_",
    "series": "plus_series",
    "tiers": "plus_tiers",
}
"""Each of these names stands for all the experiments with a prefix."""
DOCUMENT = "tables"
"""This is the name of the LaTeX file that sets all tables."""
USERS_KINDS = ("table", "ablation", "claims")

_ORDER = ("table", "figure", "claims", "supplement", "ablation", "")

_TEXTS = ("title", "kind", "row_heading", "instances", "undecided_below", "pooled", "main", "unfinished")
_DEFINITION = dict.fromkeys(_TEXTS, str) | {"columns": list, "panels": list, "notes": list}
_LISTING = dict.fromkeys(("title", "kind", "file"), str) | {"headings": list, "notes": list}
_COLUMN_TEXTS = ("data", "label", "overrides", "instances", "at_most", "timed", "value")
_COLUMN = dict.fromkeys(_COLUMN_TEXTS, str) | {"variants": list, "minus": object}
_PANEL_TEXTS = ("title", "overrides", "defaults", "value", "unpooled", "instances")
_PANEL = dict.fromkeys(_PANEL_TEXTS, str) | {"rows": list, "target": list}
_ROW_TEXTS = ("method", "label", "overrides", "value", "file", "note")
_ROW = dict.fromkeys(_ROW_TEXTS, str) | {"paper": list, "minus": object}
_NUMBER = r"-?\d*\.?\d+"
_LISTS_OF_TEXT = ("notes", "variants", "paper", "target", "headings")


def experiment_names() -> list[str]:
    """List the tables by their number, then the figures, the claims, the supplement and the rest."""

    def place(name: str) -> tuple[int, int, str]:
        group = next(index for index, start in enumerate(_ORDER) if name.startswith(start))
        return group, int(re.sub(r"\D", "", name) or 0), name

    return sorted((path.stem for path in experiments_folder().glob("*.yaml")), key=place)


def is_definition(word: str) -> bool:
    """Tell an experiment on a command line from an override."""
    return "=" not in word or (word.endswith((".yaml", ".yml")) and Path(word).expanduser().is_file())


def load_experiments(names: Sequence[str]) -> list[Experiment]:
    """Load experiments by name, by the name of a group of them, or from a user's YAML files."""
    known, wanted = experiment_names(), set[str]()
    files: dict[str, Path] = {}
    for name in dict.fromkeys(names):
        if name.endswith((".yaml", ".yml")):
            stem = re.sub(r"[^\w-]", "_", Path(name).stem)
            if stem in (DOCUMENT, *known, *files):
                raise InputError(f"rename {name}: its table would overwrite another called {stem}")
            files[stem] = Path(name).expanduser()
        elif name in GROUPS:
            wanted |= {other for other in known if other.startswith(GROUPS[name])}
        elif name in known:
            wanted.add(name)
        else:
            choices = ", ".join([*GROUPS, *known])
            raise InputError(f"there is no experiment {name!r}; choose from {choices}, or give FILE.yaml")
    folder = experiments_folder()
    catalogue = {
        "method": _read(folder / "catalogue/methods.yaml"),
        "data": _read(folder / "catalogue/data.yaml"),
    }
    experiments = []
    for name, path in ({name: folder / f"{name}.yaml" for name in known if name in wanted} | files).items():
        content = _read(path)
        try:
            experiments.append(_Parser(catalogue, is_users=name in files).experiment(name, content))
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error
    return experiments


def _read(path: Path) -> Any:
    """Read every value as text, so that a published figure keeps its digits."""
    try:
        return yaml.load(path.read_bytes(), yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


class _Parser:
    def __init__(self, catalogue: Mapping[str, Mapping[str, Any]], is_users: bool) -> None:
        self.catalogue, self.is_users = catalogue, is_users

    def experiment(self, name: str, content: Any) -> Experiment:
        if not self.is_users and content.get("kind") == "listing":
            return Experiment(name, columns=(), panels=(), **_checked(content, "a listing", _LISTING, "file"))
        given = _checked(content, "a definition", _DEFINITION, "columns", "panels")
        kind, kinds = given.get("kind", "table"), USERS_KINDS if self.is_users else get_args(Kind)
        if kind not in kinds:
            raise InputError(f"kind must be one of {', '.join(kinds)}, not {kind!r}")
        if given.get("unfinished", "no_edges") != "no_edges":
            raise InputError(f"`unfinished` can only be no_edges, not {given['unfinished']!r}")
        columns = tuple(self._column(column, given) for column in given["columns"])
        _check_distinct([(column.label,) for column in columns], "columns")
        panels = tuple(self._panel(panel, len(columns)) for panel in given["panels"])
        default, *variants = panels[0].rows
        if kind == "ablation" and variants:
            changes = tuple(replace(row, minus=default) for row in variants)
            panels += (Panel("Change from the first row", changes, instances=panels[0].instances),)
        return Experiment(
            name,
            given.get("title", name),
            columns,
            panels,
            kind,
            given.get("row_heading", "Method"),
            given.get("notes", ()),
            float(given.get("undecided_below", 0)),
            given.get("pooled") != "false",
            self.is_users,
            "unfinished" in given,
        )

    def _column(self, given: Any, definition: Mapping[str, Any]) -> Column:
        given = {"data": given} if isinstance(given, str) else given
        given = _checked(given, "a column", _COLUMN, "data")
        entry = self._entry("data", given)
        both = entry | given
        usual = "main_instances" if definition.get("main") == "true" else "instances"
        instances = (
            _count(given, "instances") or _count(definition, "instances") or _count(entry, "instances")
        )
        minus = self._column(given["minus"], definition) if "minus" in given else None
        column = Column(
            both["label"],
            _overrides(entry, given),
            tuple(both.get("variants", ())),
            _count(both, "at_most"),
            instances,
            "timed_instances" if both.get("timed") == "true" else usual,
            both.get("value"),
            both.get("one_table") == "true",
            needs=entry.get("needs", ""),
            note=entry.get("note", ""),
        )
        if minus is None:
            return column
        # A difference needs the same number of instances on both sides.
        counts = {key: getattr(column, key) for key in ("at_most", "instances", "instances_setting")}
        return replace(column, minus=replace(minus, value=minus.value or column.value, **counts))

    def _panel(self, given: Any, width: int) -> Panel:
        given = _checked(given, "a panel", _PANEL, "rows")
        rows = tuple(self._row(row, given) for row in given["rows"])
        _check_distinct([(row.label, row.value, bool(row.minus)) for row in rows], "rows of a panel")
        for row in rows:
            if len(row.paper) not in (0, width):
                raise InputError(
                    f"the row {row.label!r} needs a value of `paper` for each of {width} columns"
                )
        target = tuple(given.get("target", ()))
        if len(target) not in (0, width) or not all(re.fullmatch(_NUMBER, figure) for figure in target):
            raise InputError(f"`target` needs a number for each of {width} columns")
        return Panel(
            given.get("title", ""), rows, given.get("unpooled", ""), _count(given, "instances"), target
        )

    def _row(self, given: Any, panel: Mapping[str, Any]) -> Row:
        given = {"method": given} if isinstance(given, str) else given
        given = _checked(given, "a row", _ROW, "method")
        entry = self._entry("method", given)
        value = given.get("value", panel.get("value", "auroc"))
        minus = self._row(given["minus"], {**panel, "value": value}) if "minus" in given else None
        for published in given.get("paper", ()):
            if not re.fullmatch(rf"({_NUMBER}( \({_NUMBER}\))?)?", published) and self.is_users:
                raise InputError(f"`paper` takes values such as 61.1 or 61.1 (4.9), not {published!r}")
        return Row(
            given.get("label", entry["label"] + (f" minus {minus.label}" if minus else "")),
            _overrides(entry, panel, given),
            _overrides(entry, panel, key="defaults"),
            value,
            tuple(given.get("paper", ())),
            minus,
            self.is_users,
            given.get("note", entry.get("note", "")),
            entry.get("if_missing", ""),
            given.get("file", ""),
        )

    def _entry(self, group: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Look a name up in the catalogue. Any other name is an option of the config group."""
        name = given[group]
        return self.catalogue[group].get(name) or {"label": name, "overrides": f"{group}={name}"}


def _checked(given: Any, what: str, fields: Mapping[str, type], *required: str) -> dict[str, Any]:
    if not isinstance(given, dict) or not all(given.get(key) for key in required):
        raise InputError(f"{what} needs {' and '.join(f'`{key}:`' for key in required)}")
    for key, value in given.items():
        if key not in fields:
            raise InputError(f"{what} has no key {key!r}; choose from {', '.join(fields)}")
        if not isinstance(value, fields[key]):
            raise InputError(f"`{key}` must be {'a list' if fields[key] is list else 'one line of text'}")
        if key in _LISTS_OF_TEXT and not all(isinstance(item, str) for item in given[key]):
            raise InputError(f"each item of `{key}` must be text: put one that holds a colon in quotes")
    return given


def _check_distinct(names: list[tuple[Any, ...]], what: str) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two {what} are called {name[0]!r}: give each its own label")


def _count(given: Mapping[str, Any], key: str) -> int | None:
    if key in given and not re.fullmatch("[1-9][0-9]*", given[key]):
        raise InputError(f"`{key}` must be a whole number above 0, not {given[key]!r}")
    return int(given[key]) if key in given else None


def _overrides(*parts: Mapping[str, Any], key: str = "overrides") -> tuple[str, ...]:
    """Split at spaces, except in quotes and brackets, which Hydra reads."""
    word = r"""(?:'[^']*'|"[^"]*"|\[[^]]*\]|\S)+"""
    return tuple(text for part in parts for text in re.findall(word, part.get(key, "")))
