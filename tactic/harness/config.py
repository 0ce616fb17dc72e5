"""Compose the configuration, and build the parts that it names."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from tactic.datasets.instance import DataSource
from tactic.errors import InputError
from tactic.harness.config_cache import cached, config_folder
from tactic.harness.plugins.code import build_part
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

    def answer() -> tuple[Any, Any, bool]:
        cfg, keep = compose_afresh(overrides)
        plain: Any = OmegaConf.to_container(cfg)
        return plain, plain.pop("hydra")["runtime"]["choices"], keep

    return cached("plain", overrides, answer)


def compose_afresh(overrides: Sequence[str]) -> tuple[DictConfig, bool]:
    """The config, and whether it may be cached: the cache sees no change outside `conf/`."""
    from tactic.harness.composing import compose_with_hydra

    cfg = compose_with_hydra(config_folder(), overrides)
    ours = {source.provider for source in cfg.hydra.runtime.config_sources} <= {"hydra", "main", "schema"}
    return cfg, ours and "${" not in "".join(overrides) and cfg.get("plugins") is None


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
