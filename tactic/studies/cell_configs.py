"""Compose the configs of a table's cells.

A table applies the same overrides to rows that have different settings, so one that does not fit a row is
left out there, where Hydra would refuse it. Hydra composes the choices of groups, and values are set after.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf

from tactic.harness.config import compose, hydra_values, resolved
from tactic.harness.overrides import key_of, parse_single

DATA_GROUPS = ("data", "mechanism", "graph", "noise")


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
        self._composed = functools.cache(self._compose)

    def config(self, overrides: Sequence[str]) -> tuple[DictConfig, list[str]]:
        """Return the config, and those of the overrides that it has a place for."""
        groups = [text for text in overrides if self._chooses_option(text)]
        if any(text.startswith("+") for text in groups):  # A preset may set anything.
            settings, choices = self._composed(*groups)
        else:
            settings, choices = self._composed(*sorted(text for text in groups if not is_of_data(text)))
            data_settings, data_choices = self._composed(*filter(is_of_data, groups))
            settings = settings | {group: data_settings[group] for group in DATA_GROUPS}
            choices = {place: option for place, option in choices.items() if not is_of_data(place)}
            choices |= {place: option for place, option in data_choices.items() if is_of_data(place)}
        with hydra_values(self._command):
            variables = resolved(self._command.hydra.job, "env_set")
        cfg = OmegaConf.create(
            settings | {"hydra": {"runtime": {"choices": choices}, "job": {"env_set": variables}}}
        )
        applied = list(groups)
        for text in overrides:
            if text not in groups and (text.startswith("+") or _has(cfg, key_of(text))):
                OmegaConf.update(cfg, key_of(text), parse_single(text).value())
                applied.append(text)
        return cfg, applied

    def keys_of_presets(self, overrides: Iterable[str]) -> frozenset[str]:
        """Return the groups and dotted keys that each `+experiment=NAME` among the overrides sets."""
        names = [text.partition("=")[2] for text in overrides if key_of(text) == "experiment"]
        files = [folder / "experiment" / f"{name}.yaml" for name in names for folder in self._folders]
        return frozenset(key for file in files if file.is_file() for key in _keys_of_preset(file))

    def _chooses_option(self, text: str) -> bool:
        group = key_of(text).partition("@")[0]
        return "={" not in text and any((folder / group).is_dir() for folder in self._folders)

    def _compose(self, *groups: str) -> tuple[dict[str, Any], dict[str, str]]:
        """Return the settings, with their interpolations unresolved, and the option chosen in each group."""
        plain: Any = OmegaConf.to_container(compose([*self._plugins, *groups]))
        return plain, plain.pop("hydra")["runtime"]["choices"]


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
