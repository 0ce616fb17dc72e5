"""From a command line to its jobs. Every job is composed and checked before the first one runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, OverrideType
from omegaconf import DictConfig, OmegaConf

from tactic.datasets.streams import instance_rng
from tactic.errors import InputError
from tactic.harness.composing import compose_with_hydra, hydra_session
from tactic.harness.config import config_folder, resolved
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
    with hydra_session(config_folder()):
        parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        overrides = parser.parse_overrides(list(arguments))
        sweeps = [override for override in overrides if override.is_sweep_override()]
        _check_sweeps(sweeps, multirun)
        [combinations] = BasicSweeper.split_arguments(overrides, None) or [[]]
        if not combinations:
            raise InputError("the sweep is empty: a range or a glob matches nothing")
        planner = _Planner(parser, {sweep.get_key_element() for sweep in sweeps}, combinations[0])
        jobs: dict[tuple[Path, str], Job] = {}
        for job in map(planner.job, combinations):
            jobs.setdefault((job.store, job.key), job)
        return Plan(
            list(jobs.values()), planner.first, unused_warning(arguments, planner.first, planner.maker.used)
        )


def _check_sweeps(sweeps: list[Override], multirun: bool) -> None:
    for sweep in sweeps:
        if not multirun:
            raise InputError(f"{sweep.input_line} lists several values: add -m to sweep over them")
        if not sweep.is_discrete_sweep() or sweep.is_hydra_override() or sweep.key_or_group in SHARED:
            raise InputError(f"cannot sweep over {sweep.input_line}")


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

    def __init__(self, parser: OverridesParser, swept_keys: set[str], first: list[str]) -> None:
        self.parser, self.swept_keys = parser, swept_keys
        self.first = compose_with_hydra(config_folder(), first)
        self.configs: dict[tuple[str, ...], DictConfig] = {}
        self.maker = JobMaker()
        self.parsed: dict[str, Override] = {}

    def job(self, overrides: list[str]) -> Job:
        swept = tuple(text for text in overrides if text.partition("=")[0] in self.swept_keys)
        return self.maker.job(self._config(overrides, swept), swept)

    def _config(self, overrides: list[str], swept: tuple[str, ...]) -> DictConfig:
        values = [text for text in swept if self._sets_value(text)]
        rest = tuple(text for text in overrides if text not in values)
        if rest not in self.configs:
            self.configs[rest] = (
                compose_with_hydra(config_folder(), overrides) if self.configs else self.first
            )
        for text in values:
            OmegaConf.update(self.configs[rest], self.parsed[text].key_or_group, self.parsed[text].value())
        return self.configs[rest]

    def _sets_value(self, text: str) -> bool:
        if text not in self.parsed:
            self.parsed[text] = self.parser.parse_override(text)
        override = self.parsed[text]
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
