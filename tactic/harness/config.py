"""Compose the configuration outside `tactic run`, and build the parts that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from tactic.datasets.instance import DataSource
from tactic.errors import InputError
from tactic.harness.folders import config_folder
from tactic.harness.hydra_errors import one_line_errors
from tactic.harness.overrides import key_of, parse_override, parse_single, quoted
from tactic.harness.parts import checked
from tactic.harness.plugins.code import build_part
from tactic.harness.plugins.folder import use_folder
from tactic.harness.usage import check_usage, read_paths
from tactic.methods.discovery import Method


def group_options(group: str) -> list[str]:
    """List TACTIC's own options of a config group."""
    return sorted(option.stem for option in (config_folder() / group).glob("*.yaml"))


def compose(overrides: Sequence[str]) -> DictConfig:
    """Return the config for these overrides. It includes Hydra's own node, with the chosen options."""
    spelled = with_plugins([str(parse_single(text).input_line) for text in overrides])
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None  # The caller may be a Hydra application itself.
    try:
        with one_line_errors(), hydra.initialize_config_dir(str(config_folder()), "tactic", "1.3"):
            return hydra.compose("config", spelled, return_hydra_config=True)
    finally:
        GlobalHydra.instance().hydra = theirs


def with_plugins(overrides: Sequence[str]) -> list[str]:
    """Make the folder of `plugins=DIR` importable, and add its options to Hydra's search path."""
    plugins = _plugin_folder(overrides)
    use_folder(plugins)
    if plugins is None or not (plugins / "conf").is_dir():
        return list(overrides)
    paths = [f"file://{plugins / 'conf'}"]
    for text in overrides:
        if key_of(text) == "hydra.searchpath":
            paths += checked(parse_single(text).value(), tuple[str, ...], "hydra.searchpath")
    others = [text for text in overrides if key_of(text) != "hydra.searchpath"]
    return [*others, f"hydra.searchpath=[{','.join(map(quoted, paths))}]"]


@contextmanager
def hydra_values(cfg: DictConfig) -> Iterator[None]:
    """Let `${hydra:KEY}` read from `cfg`. Hydra keeps that in a global, which may be a calling program's."""
    current = HydraConfig.instance()
    theirs, current.cfg = current.cfg, cfg  # type: ignore[assignment]
    try:
        yield
    finally:
        current.cfg = theirs


def method_settings(overrides: Sequence[str], keys: Sequence[str]) -> tuple[dict[str, Any], str | None]:
    """Return the resolved top-level `keys`, and a warning if some overrides have no effect on the method."""
    cfg = compose(overrides)
    with hydra_values(cfg):
        settings = {key: resolved(cfg, key) for key in keys}
    return settings, check_usage(overrides, cfg, read_paths(cfg, [*keys, "plugins"]))


def build_method(cfg: DictConfig) -> Method:
    """Build the method that the config chooses."""
    return build_part(resolved(cfg, "method"), "method")


def build_data(cfg: DictConfig) -> DataSource:
    """Build the data source that the config chooses."""
    return build_part(resolved(cfg, "data"), "data")


def resolved(cfg: DictConfig, key: str) -> Any:
    """Return `cfg[key]` as plain data, with every interpolation filled in."""
    try:
        node = cfg[key]
        if not OmegaConf.is_config(node):
            return node
        return OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    except MissingMandatoryValue as error:
        raise InputError(f"the setting {error.full_key} needs a value") from error
    except OmegaConfBaseException as error:
        raise InputError(f"{key}: {str(error).splitlines()[0]}") from error


def folder_setting(cfg: DictConfig, key: str) -> Path:
    """Return the absolute path that the setting `key` names."""
    value = resolved(cfg, key)
    # Hydra reads a name such as 2026 as a number.
    name = str(value) if type(value) is int else value
    return checked(name, Path, key).expanduser().absolute()


def _plugin_folder(overrides: Sequence[str]) -> Path | None:
    """The folder has to be known before the other overrides can be composed."""
    given = [text for text in overrides if key_of(text) == "plugins"]
    if not given:
        return None
    override = parse_override(given[-1])
    if override.is_sweep_override():
        raise InputError(f"cannot sweep over {given[-1]}")
    name = override.value()
    if "${" in str(name):
        cfg = compose([f"+folder={quoted(str(name))}"])
        with hydra_values(cfg):
            name = resolved(cfg, "folder")
    if name is None:
        return None
    if type(name) not in (str, int):
        raise InputError(f"plugins must be one folder, not {name!r}")
    folder = Path(str(name)).expanduser().resolve()
    if not folder.is_dir():
        raise InputError(f"plugins={name} is not a folder")
    return folder
