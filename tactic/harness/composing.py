"""Calling Hydra, and turning its reports, which run to many lines, into an InputError of one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from tactic.errors import InputError


def compose_with_hydra(folder: Path, overrides: Sequence[str]) -> DictConfig:
    """The config with Hydra's own node, which holds the launcher and the chosen options."""
    with hydra_session(folder):
        return hydra.compose("config", list(overrides), return_hydra_config=True)


@contextmanager
def hydra_session(folder: Path) -> Iterator[None]:
    """Point Hydra at `folder`, and afterwards back at the caller's own application, if there is one."""
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None
    try:
        with hydra.initialize_config_dir(str(folder), "tactic", version_base="1.3"):
            yield
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(_explanation(error)) from error
    finally:
        GlobalHydra.instance().hydra = theirs


def _explanation(error: Exception) -> str:
    if isinstance(error, MissingConfigException):
        group, _, option = (error.missing_cfg_file or "").rpartition("/")
        options = error.options or ()
        if option.startswith("submitit_") and "submitit_local" not in options:
            return f"{option} needs the slurm extra: install tactic-scl[slurm]"
        choices = f"; choose from {', '.join(options)}" if options else ""
        return f"{group or 'the configuration'} has no option {option!r}{choices}"
    if isinstance(error, OverrideParseException):
        return (
            f"cannot read the override {error.override!r}: write key=value, and put a value with unusual "
            "characters in quotes that reach the program, as in \"store='my (new) folder'\""
        )
    line = str(error).strip().splitlines()[0]
    if line.startswith("Could not override '"):
        key = line.split("'")[1]
        return f"unknown setting {key!r}; `tactic run --help` lists the groups, and `--show` their settings"
    if line.startswith("Ambiguous value for argument '"):
        argument = line.partition("argument ")[2]
        return f"{argument} lists several values, which only `tactic run -m` can sweep over"
    return line
