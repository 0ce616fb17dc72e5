"""Compose the configuration, and build the parts that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tactic.data.instance import DataSource
from tactic.errors import InputError
from tactic.harness.parts import build
from tactic.methods.discovery import Method


def config_folder() -> Path:
    """`conf/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def compose(overrides: Sequence[str], with_hydra: bool = False) -> DictConfig:
    """`with_hydra` keeps Hydra's own node, which holds the launcher and the chosen options."""
    with hydra_session():
        return hydra.compose("config", list(overrides), return_hydra_config=with_hydra)


@contextmanager
def hydra_session() -> Iterator[None]:
    """Point Hydra at `conf/`, and afterwards back at the caller's own application, if there is one."""
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None
    try:
        with (
            explaining_hydra(),
            hydra.initialize_config_dir(str(config_folder()), "tactic", version_base="1.3"),
        ):
            yield
    finally:
        GlobalHydra.instance().hydra = theirs


def build_method(cfg: DictConfig) -> Method:
    return build(resolved(cfg, "method"), "method")


def build_data(cfg: DictConfig) -> DataSource:
    return build(resolved(cfg, "data"), "data")


def resolved(cfg: DictConfig, key: str) -> Any:
    """`cfg[key]` as plain data, with every interpolation filled in."""
    with explaining_hydra():
        node = cfg[key]
        return (
            OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
            if OmegaConf.is_config(node)
            else node
        )


@contextmanager
def explaining_hydra() -> Iterator[None]:
    """Turn Hydra's and OmegaConf's reports, which run to many lines, into an InputError of one."""
    try:
        yield
    except MissingConfigException as error:
        group, _, option = (error.missing_cfg_file or "").rpartition("/")
        if (
            group == "hydra/launcher"
            and option.startswith("submitit_")
            and "submitit_local" not in (error.options or ())
        ):
            raise InputError(f"{option} needs the slurm extra: install tactic-scl[slurm]") from error
        choices = f"; choose from {', '.join(error.options)}" if error.options else ""
        raise InputError(f"{group or 'the configuration'} has no option {option!r}{choices}") from error
    except OverrideParseException as error:
        raise InputError(
            f"cannot read the override {error.override!r}: write key=value, and put a value with unusual "
            "characters in quotes that reach the program, as in \"store='my (new) folder'\""
        ) from error
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(_first_line(error)) from error


def _first_line(error: Exception) -> str:
    line = str(error).strip().splitlines()[0]
    if line.startswith("Could not override"):
        key = line.split("'")[1]
        return f"unknown setting {key!r}; `tactic run --help` lists the groups, and `--show` their settings"
    if line.startswith("Missing mandatory value"):
        return f"the setting {getattr(error, 'full_key', line)} needs a value"
    return line
