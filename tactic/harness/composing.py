"""Calling Hydra, and turning its reports, which run to many lines, into an InputError of one."""

import functools
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tactic.errors import InputError
from tactic.harness.overrides import quoted
from tactic.harness.plugins.folder import plugin_folder, use_folder

_ELEMENT = r"""'[^']*'|"[^"]*"|(?P<bare>(?:\$\{[^}]*\}|[^][{}(),='"%s])+)"""
_HYDRA_VALUE = re.compile(r"\$\{(hydra|now):[^${}]*\}")
_NEEDS_QUOTES = re.compile(r"[^ -}]|[!#&;<>^`]")


def config_folder() -> Path:
    """Return `conf/`, which lies inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def compose_with_hydra(
    folder: Path, overrides: Sequence[str], earlier: DictConfig | None = None
) -> DictConfig:
    """Compose the config with Hydra's own node, which holds the launcher and the chosen options.

    `${now:...}` gives the time that it gave in the config `earlier`.
    """
    for text in overrides:
        if text.lstrip("+").startswith("hydra.sweeper.params"):
            raise InputError("hydra.sweeper.params is read from YAML only: write key=a,b after -m")
    plugins = plugin_folder(overrides)
    use_folder(plugins, folder)
    spelled = _with_plugins(list(map(parse_single, overrides)), plugins)
    # The caller may be a Hydra application itself.
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None
    try:
        with hydra.initialize_config_dir(str(folder), "tactic", version_base="1.3"):
            cfg = hydra.compose("config", spelled, return_hydra_config=True)
        if earlier is not None:
            OmegaConf.copy_cache(earlier, cfg)
        _fill_in(cfg, OmegaConf.to_container(cfg), cfg)
        return cfg
    except InputError:
        raise
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        raise InputError(_explanation(error)) from error
    finally:
        GlobalHydra.instance().hydra = theirs


@functools.cache
def parse_override(text: str) -> Override:
    """Parse `key=value`. What Hydra's grammar rejects, such as `résultats` or `runs (old)`, is text."""
    key, equals, value = text.partition("=")
    elements = re.sub(_ELEMENT % (":" * value.startswith("{")), _quoted_if_needed, value)
    for spelling in (value, elements, quoted(value)):
        with suppress(HydraException):
            return OverridesParser.create().parse_override(f"{key}{equals}{spelling}")
    raise InputError(f"cannot read the override {text!r}: write key=value")


def parse_single(text: str) -> Override:
    """Parse an override where no sweep is possible."""
    override = parse_override(text)
    if override.is_sweep_override():
        raise InputError(f"{text} lists several values, which only `tactic run -m` can sweep over")
    return override


def early_value(text: str) -> Any:
    """The value of an override that the composition of the others depends on."""
    override = parse_override(text)
    if override.is_sweep_override():
        raise InputError(f"cannot sweep over {text}")
    if "${" not in text:
        return override.value()
    cfg = compose_with_hydra(config_folder(), [f"+early={text.partition('=')[2]}"])
    try:
        return cfg.early
    except OmegaConfBaseException as error:
        raise InputError(f"{text}: {_explanation(error)}") from error


def with_hydra_values(text: str, cfg: DictConfig) -> str:
    """Fill in each `${hydra:KEY}` and `${now:FORMAT}` from `cfg`, which keeps one time for a whole sweep.

    Hydra's own resolver reads a global, which may belong to the program that calls us.
    """

    def value(reference: re.Match[str]) -> str:
        holder = OmegaConf.create({"value": reference[0].replace("${hydra:", "${hydra.")}, parent=cfg)
        try:
            return str(holder.value)
        except OmegaConfBaseException as error:
            raise InputError(f"{reference[0]} has no value: TACTIC's jobs have a key and a store") from error

    return _HYDRA_VALUE.sub(value, text)


def _fill_in(node: Any, plain: Any, cfg: DictConfig) -> None:
    """`plain` is `node` with its interpolations unresolved."""
    for key, value in plain.items() if isinstance(plain, dict) else enumerate(plain):
        if isinstance(value, dict | list):
            _fill_in(node[key], value, cfg)
        elif isinstance(value, str) and "${hydra:" in value:
            node[key] = with_hydra_values(value, cfg)


def _with_plugins(overrides: list[Override], plugins: Path | None) -> list[str]:
    spelled = [str(override.input_line) for override in overrides]
    if plugins is None or not (plugins / "conf").is_dir():
        return spelled
    given: list[Any] = [item.value() for item in overrides if item.key_or_group == "hydra.searchpath"]
    paths = [f"file://{plugins / 'conf'}", *(given[0] if given and isinstance(given[0], list) else ())]
    others = [text for text in spelled if not text.startswith("hydra.searchpath=")]
    return [*others, f"hydra.searchpath=[{','.join(quoted(str(path)) for path in paths)}]"]


def _quoted_if_needed(element: re.Match[str]) -> str:
    return quoted(element[0].strip()) if _NEEDS_QUOTES.search(element["bare"] or "") else element[0]


def _explanation(error: Exception) -> str:
    if isinstance(error, MissingConfigException):
        group, _, option = (error.missing_cfg_file or "").rpartition("/")
        options = error.options or ()
        if option.startswith("submitit_") and "submitit_local" not in options:
            return f"{option} needs the slurm extra: install tactic-scl[slurm]"
        choices = f"; choose from {', '.join(options)}" if options else ""
        return f"{group or 'the configuration'} has no option {option!r}{choices}"
    if isinstance(error, yaml.YAMLError):
        return f"bad YAML: {' '.join(str(error).split())}"
    line = (str(error) or str(error.__context__)).strip().splitlines()[0]
    if line.startswith("Could not override '"):
        key = line.split("'")[1]
        return f"unknown setting {key!r}; `tactic run --help` lists the groups, and `--show` their settings"
    return line
