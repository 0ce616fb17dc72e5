"""Compose the configs of a table's cells.

A table applies the same overrides to rows that have different settings, so one that does not fit a row is
left out there, where Hydra would refuse it. Hydra composes the choices of groups, and values are set after.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf

from tactic.harness.config import compose, hydra_values, resolved
from tactic.harness.overrides import key_of, parse_single
from tactic.harness.running.side_by_side import side_by_side

DATA_GROUPS = ("data", "mechanism", "graph", "noise")
UNUSED_OF_HYDRA = ("~hydra/help", "~hydra/hydra_help", "~hydra/output", "~hydra/job_logging")
"""No cell reads these groups of Hydra's own, which take a sixth of a composition's time."""
COMPOSITIONS_A_PROCESS = 8
Overrides = tuple[str, ...]
Composed = tuple[dict[str, Any], dict[str, str]]
"""These are the settings, with their interpolations unresolved, and the option chosen in each group."""


def is_of_data(key: str) -> bool:
    """Tell whether an override, or a place among Hydra's choices, belongs to the data."""
    return re.split(r"[.@]", key_of(key))[0] in DATA_GROUPS


class CellConfigs:
    """This composes configs for one command, whose own config and overrides it is given."""

    def __init__(self, command: DictConfig, overrides: Sequence[str]) -> None:
        self._command = command
        self._plugins = [text for text in overrides if key_of(text) in ("plugins", "hydra.searchpath")]
        sources = command.hydra.runtime.config_sources
        self._folders = [Path(source.path) for source in sources if source.schema == "file"]
        self._composed: dict[Overrides, Composed] = {}
        self._started: Mapping[Overrides, Callable[[], Composed]] = {}
        self._cfg = OmegaConf.create()
        self._held: dict[str, str] = {}
        """The text of each top-level setting of `_cfg` that no override has changed."""

    @contextmanager
    def composing(self, wanted: Iterable[Sequence[str]]) -> Iterator[None]:
        """Let other processes compose the configs for these lists of overrides, ahead of their use."""
        needed = (groups for overrides in wanted for groups in _compositions(self._groups(overrides)))
        calls = {groups: partial(_compose, [*self._plugins, *groups]) for groups in needed}
        try:
            with side_by_side(calls, COMPOSITIONS_A_PROCESS) as self._started:
                yield
        finally:
            self._started = {}

    def config(self, overrides: Sequence[str]) -> tuple[DictConfig, list[str]]:
        """Return the config, which is valid until the next call, and the overrides that it has room for."""
        groups = self._groups(overrides)
        (settings, choices), *of_data = map(self._composition, _compositions(groups))
        for data_settings, data_choices in of_data:
            settings = settings | {group: data_settings[group] for group in DATA_GROUPS}
            choices = {place: option for place, option in choices.items() if not is_of_data(place)}
            choices |= {place: option for place, option in data_choices.items() if is_of_data(place)}
        with hydra_values(self._command):
            variables = resolved(self._command.hydra.job, "env_set")
        self._hold(settings | {"hydra": {"runtime": {"choices": choices}, "job": {"env_set": variables}}})
        applied = list(groups)
        for text in overrides:
            if text not in groups and (text.startswith("+") or _has(self._cfg, key_of(text))):
                self._held.pop(re.split(r"[.[]", key_of(text))[0], None)
                OmegaConf.update(self._cfg, key_of(text), parse_single(text).value())
                applied.append(text)
        return self._cfg, applied

    def keys_of_presets(self, overrides: Iterable[str]) -> frozenset[str]:
        """Return the groups and dotted keys that each `+experiment=NAME` among the overrides sets."""
        names = [text.partition("=")[2] for text in overrides if key_of(text) == "experiment"]
        files = [folder / "experiment" / f"{name}.yaml" for name in names for folder in self._folders]
        return frozenset(key for file in files if file.is_file() for key in _keys_of_preset(file))

    def _hold(self, settings: dict[str, Any]) -> None:
        """Make the config hold these settings. OmegaConf is slow to build one, and most groups stay alike."""
        for key in self._cfg.keys() - settings.keys():
            del self._cfg[key]
        texts = {key: repr(value) for key, value in settings.items()}
        for key, value in settings.items():
            if self._held.get(key) != texts[key]:
                self._cfg[key] = value
        self._held = texts

    def _groups(self, overrides: Sequence[str]) -> list[str]:
        """Return the overrides that choose an option of a group."""
        return [text for text in overrides if self._chooses_option(text)]

    def _chooses_option(self, text: str) -> bool:
        group = key_of(text).partition("@")[0]
        return "={" not in text and any((folder / group).is_dir() for folder in self._folders)

    def _composition(self, groups: Overrides) -> Composed:
        if groups not in self._composed:
            started = self._started.get(groups)
            self._composed[groups] = started() if started else _compose([*self._plugins, *groups])
        return self._composed[groups]


def _compositions(groups: Sequence[str]) -> list[Overrides]:
    """Split the choices into the method's and the data's, since each half serves many cells."""
    if any(text.startswith("+") for text in groups):  # A preset may set anything.
        return [tuple(groups)]
    return [tuple(sorted(text for text in groups if not is_of_data(text))), tuple(filter(is_of_data, groups))]


def _compose(overrides: Sequence[str]) -> Composed:
    plain: Any = OmegaConf.to_container(compose([*overrides, *UNUSED_OF_HYDRA]))
    choices = plain.pop("hydra")["runtime"]["choices"]
    return plain, choices


def _keys_of_preset(file: Path) -> list[str]:
    content = yaml.safe_load(file.read_bytes()) or {}
    chosen = [place for entry in content.pop("defaults", ()) if isinstance(entry, dict) for place in entry]
    return [*(place.removeprefix("override ").lstrip("/") for place in chosen), *_dotted_keys(content)]


def _dotted_keys(settings: dict[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in _dotted_keys(value))
        else:
            yield key


def _has(cfg: DictConfig, key: str) -> bool:
    parent, _, name = key.rpartition(".")
    node = OmegaConf.select(cfg, parent) if parent else cfg
    return isinstance(node, DictConfig) and name in node.keys()  # noqa: SIM118  `in` skips missing values.
