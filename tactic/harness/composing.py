"""Calling Hydra, and turning its reports, which run to many lines, into an InputError of one."""

import functools
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from tactic.errors import InputError

_ELEMENT = r"""'[^']*'|"[^"]*"|(?P<bare>(?:\$\{[^}]*\}|[^][{}(),='"%s])+)"""
_NEEDS_QUOTES = re.compile(r"[^ -}]|[!#&;<>^`]")


def compose_with_hydra(folder: Path, overrides: Sequence[str]) -> DictConfig:
    """Compose the config with Hydra's own node, which holds the launcher and the chosen options."""
    spelled = [str(parse_single(text).input_line) for text in overrides]
    # The caller may be a Hydra application itself.
    state = GlobalHydra.instance()
    theirs, state.hydra = state.hydra, None
    try:
        with hydra.initialize_config_dir(str(folder), "tactic", version_base="1.3"):
            return hydra.compose("config", spelled, return_hydra_config=True)
    except (HydraException, OmegaConfBaseException) as error:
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


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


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
    line = str(error).strip().splitlines()[0]
    if line.startswith("Could not override '"):
        key = line.split("'")[1]
        return f"unknown setting {key!r}; `tactic run --help` lists the groups, and `--show` their settings"
    return line
