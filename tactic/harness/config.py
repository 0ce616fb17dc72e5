"""Compose the configuration, and build the parts that it names."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from tactic.datasets.instance import DataSource
from tactic.errors import InputError
from tactic.files import cache_folder, write_atomically
from tactic.harness.parts import build
from tactic.methods.discovery import Method

CACHE_VERSION = 2


def config_folder() -> Path:
    """`conf/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def group_options(group: str) -> list[str]:
    return sorted(option.stem for option in (config_folder() / group).glob("*.yaml"))


def compose(overrides: Sequence[str]) -> DictConfig:
    cfg = OmegaConf.create(compose_plain(overrides)[0])
    OmegaConf.set_struct(cfg, True)
    return cfg


def compose_plain(overrides: Sequence[str]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings, with their interpolations unresolved, and the option chosen in each group.

    Hydra takes a good part of a fast discovery's time to load and compose, so its answers are cached.
    """
    path = _cache_path(overrides)
    with suppress(OSError, ValueError, TypeError):
        settings, choices = json.loads(path.read_bytes())
        return dict(settings), dict(choices)

    from tactic.harness.composing import compose_with_hydra

    plain: Any = OmegaConf.to_container(compose_with_hydra(config_folder(), overrides))
    runtime = plain.pop("hydra")["runtime"]
    sources = {source["provider"] for source in runtime["config_sources"]}
    # The cache cannot tell when options outside conf/ change, nor supply Hydra's resolvers.
    if sources <= {"hydra", "main", "schema"} and "${" not in "".join(overrides):
        with suppress(OSError, TypeError):
            write_atomically(path, json.dumps([plain, runtime["choices"]]).encode())
    return plain, runtime["choices"]


def build_method(cfg: DictConfig) -> Method:
    return build(resolved(cfg, "method"), "method")


def build_data(cfg: DictConfig) -> DataSource:
    return build(resolved(cfg, "data"), "data")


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


def _cache_path(overrides: Sequence[str]) -> Path:
    folder = config_folder()
    files = [(str(path.relative_to(folder)), path.read_bytes()) for path in sorted(folder.rglob("*.yaml"))]
    name = hashlib.sha256(ascii([CACHE_VERSION, list(overrides), files]).encode()).hexdigest()
    return cache_folder() / "configs" / f"{name}.json"
