"""From a command line to its jobs. Every job is composed and checked before the first one runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import Glob, Override, OverrideType
from omegaconf import DictConfig, OmegaConf

from tactic.datasets.streams import instance_rng
from tactic.errors import InputError
from tactic.harness.composing import compose_with_hydra, parse_override
from tactic.harness.config import config_folder, group_options, resolved
from tactic.harness.identity import Identity, digest
from tactic.harness.job import Job, Tracking
from tactic.harness.parts import checked
from tactic.harness.usage import unused_warning, used_keys

SHARED = ("out", "jobs_per_task")
"""Settings of a whole sweep, not of a job."""


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    """Each distinct job once, in the order of the sweep."""
    cfg: DictConfig
    """For the settings that all jobs share, Hydra's own among them."""
    warning: str | None


def plan(arguments: Sequence[str], multirun: bool = False) -> Plan:
    overrides = {override.get_key_element(): override for override in map(parse_override, arguments)}
    combinations = list(product(*(_alternatives(override, multirun) for override in overrides.values())))
    if not combinations:
        raise InputError("the sweep is empty: a range or a glob matches nothing")
    swept_keys = {key for key, override in overrides.items() if override.is_sweep_override()}
    planner = _Planner(swept_keys, combinations[0])
    jobs: dict[tuple[Path, str], Job] = {}
    for job in map(planner.job, combinations):
        jobs.setdefault((job.store, job.key), job)
    warning = unused_warning(arguments, planner.first, planner.maker.used)
    return Plan(list(jobs.values()), planner.first, warning)


def _alternatives(override: Override, multirun: bool) -> list[str]:
    """Spell out one override for each value of a sweep."""
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not multirun:
        raise InputError(f"{override.input_line} lists several values: add -m to sweep over them")
    if not override.is_discrete_sweep() or override.is_hydra_override() or override.key_or_group in SHARED:
        raise InputError(f"cannot sweep over {override.input_line}")
    sweep: Any = override.value()
    is_glob = isinstance(sweep, Glob)
    values = (
        sweep.filter(group_options(override.key_or_group)) if is_glob else override.sweep_string_iterator()
    )
    return [f"{override.get_key_element()}={value}" for value in values]


class JobMaker:
    """Checks a config and makes its job. Each distinct method or data source is identified only once."""

    def __init__(self) -> None:
        self.identities: dict[str, Identity] = {}
        self.used: set[str] = set()
        """The top-level keys that the jobs have read."""

    def job(self, cfg: DictConfig, swept: tuple[str, ...]) -> Job:
        method, data, seed, split = (resolved(cfg, key) for key in ("method", "data", "seed", "split"))
        instance_rng(split, seed)
        timeout = checked(cfg.timeout, float | None, "timeout")
        if timeout is not None and not 0 < timeout < 1e9:
            raise InputError(f"timeout must be a positive number of seconds, or null, not {timeout}")
        used = used_keys(cfg)
        self.used |= used
        return Job(
            method,
            data,
            seed,
            split,
            self._identity(method, "method"),
            self._identity(data, "data"),
            _choices(cfg, used),
            swept,
            folder_setting(cfg, "store"),
            timeout,
            _tracking(cfg),
        )

    def _identity(self, settings: dict[str, Any], where: str) -> Identity:
        name = digest(repr(settings))
        if name not in self.identities:
            self.identities[name] = Identity.of(settings, where)
        return self.identities[name]


class _Planner:
    """Composing takes a good part of a second, so jobs that differ only in plain values share one config."""

    def __init__(self, swept_keys: set[str], first: Sequence[str]) -> None:
        self.swept_keys = swept_keys
        self.first = compose_with_hydra(config_folder(), first)
        self.configs: dict[tuple[str, ...], DictConfig] = {}
        self.maker = JobMaker()

    def job(self, overrides: Sequence[str]) -> Job:
        swept = tuple(text for text in overrides if text.partition("=")[0] in self.swept_keys)
        return self.maker.job(self._config(overrides, swept), swept)

    def _config(self, overrides: Sequence[str], swept: tuple[str, ...]) -> DictConfig:
        values = [text for text in swept if self._sets_value(text)]
        rest = tuple(text for text in overrides if text not in values)
        if rest not in self.configs:
            self.configs[rest] = (
                compose_with_hydra(config_folder(), overrides) if self.configs else self.first
            )
        for text in values:
            override = parse_override(text)
            OmegaConf.update(self.configs[rest], override.key_or_group, override.value())
        return self.configs[rest]

    def _sets_value(self, text: str) -> bool:
        override = parse_override(text)
        return (
            override.type is OverrideType.CHANGE
            and override.get_key_element() not in self.first.hydra.runtime.choices
            and not isinstance(override.value(), dict | list)
        )


def folder_setting(cfg: DictConfig, key: str) -> Path:
    value = resolved(cfg, key)
    # Hydra reads a name such as 2026 as a number.
    name = str(value) if type(value) is int else value
    return checked(name, Path, key).expanduser().absolute()


def _tracking(cfg: DictConfig) -> Tracking:
    kinds, given = Tracking.__annotations__, resolved(cfg, "wandb")
    mode, project, entity = (
        checked(given[key], kinds[key], f"wandb.{key}") for key in ("mode", "project", "entity")
    )
    return Tracking(str(cfg.study), mode, project, entity)


def _choices(cfg: DictConfig, used: set[str]) -> dict[str, str]:
    """Hydra writes `mechanism@data.mechanism` where a data set makes that choice itself."""
    choices = {}
    for place, option in reversed(list(cfg.hydra.runtime.choices.items())):
        group, _, package = place.partition("@")
        if "/" not in group and (package or group).partition(".")[0] in used:
            choices[group] = option
    return choices
