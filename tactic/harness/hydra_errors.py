"""Turn Hydra's reports, which run to many lines, into an InputError of one."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import yaml
from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import OmegaConfBaseException

from tactic.errors import InputError
from tactic.harness.folders import config_folder, experiments_folder


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Raise an InputError in place of any error by which Hydra refuses a command line or a YAML file."""
    try:
        with warnings.catch_warnings():
            # Hydra's joblib and submitit plug-ins, if they are installed, have options of the same names.
            warnings.filterwarnings("ignore", r"\s*'hydra/launcher/\w+' is validated against ConfigStore")
            yield
    except InputError:
        raise
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        raise InputError(_explanation(error)) from error


def _explanation(error: Exception) -> str:
    if isinstance(error, MissingConfigException) and error.missing_cfg_file:
        return _missing_option(error.missing_cfg_file, list(error.options or ()))
    if isinstance(error, yaml.YAMLError):
        return f"bad YAML: {' '.join(str(error).split())}"
    line = (str(error) or str(error.__context__)).strip().splitlines()[0]
    if several := re.match(r"Ambiguous value for argument '(.*)'|Sweep parameters '(.*)' requires", line):
        return f"{several[1] or several[2]} lists several values: add -m to sweep over them"
    if unknown := re.match(r"Could not override '([^']*)'", line):
        key = unknown[1]
        if (config_folder() / key).is_dir():
            return f"{key} has no default to replace: write +{key}=NAME"
        return f"unknown setting {key!r}; `tactic run --help` lists the groups, and `--show` their settings"
    if "does not support sweep type" in line:
        return "cannot sweep over an interval without a tuner: list the values, or add hydra/sweeper=optuna"
    return line


def _missing_option(path: str, options: list[str]) -> str:
    group, _, option = path.rpartition("/")
    if path == "hydra/sweeper/optuna":
        return 'hydra/sweeper=optuna needs the optuna extra: pip install ".[optuna]"'
    choices = f"; choose from {', '.join(options)}" if options else ""
    if group == "experiment" and (experiments_folder() / f"{option}.yaml").is_file():
        return (
            f"{option} is a whole study: run `tactic reproduce {option}`. +experiment takes a preset{choices}"
        )
    return f"{group or 'the configuration'} has no option {option!r}{choices}"
