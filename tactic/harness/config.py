"""Compose the configuration, and build the parts that it names."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from tactic.datasets.instance import DataSource
from tactic.errors import InputError
from tactic.harness.composing import compose_with_hydra, config_folder
from tactic.harness.plugins.code import build_part
from tactic.harness.usage import unused_warning, used_keys
from tactic.methods.discovery import Method


def group_options(group: str, plugins: Path | None = None) -> list[str]:
    folders = [config_folder(), *([plugins / "conf"] if plugins else [])]
    return sorted(option.stem for folder in folders for option in (folder / group).glob("*.yaml"))


def compose(overrides: Sequence[str]) -> DictConfig:
    cfg = OmegaConf.create(compose_plain(overrides)[0])
    OmegaConf.set_struct(cfg, True)
    return cfg


def compose_plain(overrides: Sequence[str]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings, with their interpolations unresolved, and the option chosen in each group."""

    plain: Any = OmegaConf.to_container(compose_with_hydra(config_folder(), overrides))
    return plain, plain.pop("hydra")["runtime"]["choices"]


def method_settings(overrides: Sequence[str], keys: Sequence[str]) -> tuple[dict[str, Any], str | None]:
    """Return the resolved top-level `keys`, and a warning if some overrides have no effect on the method."""
    cfg = compose_with_hydra(config_folder(), overrides)
    settings = {key: resolved(cfg, key) for key in keys}
    return settings, unused_warning(overrides, cfg, used_keys(cfg, ["method"]))


def build_method(cfg: DictConfig) -> Method:
    return build_part(resolved(cfg, "method"), "method")


def build_data(cfg: DictConfig) -> DataSource:
    return build_part(resolved(cfg, "data"), "data")


def resolved(cfg: DictConfig, key: str) -> Any:
    """`cfg[key]` as plain data, with every interpolation filled in."""
    try:
        node = cfg[key]
        if not OmegaConf.is_config(node):
            return node
        return OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    except MissingMandatoryValue as error:
        raise InputError(f"the setting {error.full_key} needs a value") from error
    except OmegaConfBaseException as error:
        raise InputError(f"{key}: {str(error).splitlines()[0]}") from error
