"""From a command line to its jobs. Every job is composed and checked before the first one runs."""

import os
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import Glob, Override, OverrideType
from omegaconf import DictConfig, OmegaConf

from tactic.datasets.real.cases import case_names
from tactic.datasets.streams import instance_rng
from tactic.errors import InputError
from tactic.harness.composing import compose_with_hydra, parse_override
from tactic.harness.config import config_folder, group_options, resolved
from tactic.harness.identity import Identity, digest
from tactic.harness.job import Job, Tracking
from tactic.harness.overrides import quoted
from tactic.harness.parts import checked
from tactic.harness.plugins.folder import folder_in_use, plugin_folder
from tactic.harness.usage import unused_warning, used_keys
from tactic.outputs.provenance import commits

SHARED = ("out", "jobs_per_task", "plugins")
"""Settings of a whole sweep, not of a job."""
CASE_NAME = "data.name"
_EMPTY = "the sweep is empty: a range or a glob matches nothing"


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    """Each distinct job once, in the order of the sweep."""
    cfg: DictConfig
    """For the settings that all jobs share, Hydra's own among them."""
    warning: str | None


def plan(arguments: Sequence[str], multirun: bool = False) -> Plan:
    planner = _Planner(arguments, multirun)
    hydra = planner.first.hydra
    if hydra.mode is not None and hydra.mode.name == "MULTIRUN" and not multirun:
        raise InputError("hydra.mode=MULTIRUN is not read: add -m")
    if hydra.runtime.choices["hydra/sweeper"] != "basic":
        raise InputError("hydra/sweeper is not supported: list the values, or use `wandb agent`")
    if multirun and hydra.sweeper.params:
        params: Any = OmegaConf.to_container(hydra.sweeper.params)
        planner = _Planner([*(f"{key}={value}" for key, value in params.items()), *arguments], multirun)
    jobs: dict[tuple[Path, str], Job] = {}
    for job in planner.jobs():
        jobs.setdefault((job.store, job.key), job)
    if not jobs:
        raise InputError(_EMPTY)
    warning = unused_warning(arguments, planner.first, planner.maker.used)
    return Plan(list(jobs.values()), planner.first, warning)


def _alternatives(override: Override, multirun: bool, plugins: Path | None) -> list[str]:
    """Spell out one override for each value of a sweep."""
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not multirun:
        raise InputError(f"{override.input_line} lists several values: add -m to sweep over them")
    if not override.is_discrete_sweep() or override.is_hydra_override() or override.key_or_group in SHARED:
        raise InputError(f"cannot sweep over {override.input_line}")
    sweep: Any = override.value()
    if not isinstance(sweep, Glob):
        values = list(override.sweep_string_iterator())
    elif override.key_or_group == CASE_NAME:
        values = ["???"]  # The names depend on each job's data.path.
    else:
        values = sweep.filter(group_options(override.key_or_group, plugins))
    return [f"{override.get_key_element()}={value}" for value in values]


class JobMaker:
    """Checks a config and makes its job. Each distinct method or data source is identified only once."""

    def __init__(self) -> None:
        self.identities: dict[str, Identity] = {}
        self.used: set[str] = set()
        """The top-level keys that the jobs have read."""
        self._name = uuid.uuid4().hex[:12]
        self._commits: dict[str, str] | None = None

    def job(self, cfg: DictConfig, swept: tuple[str, ...]) -> Job:
        method, data, seed, split = (resolved(cfg, key) for key in ("method", "data", "seed", "split"))
        instance_rng(split, seed)
        timeout = checked(cfg.timeout, float | None, "timeout")
        if timeout is not None and not 0 < timeout < 1e9:
            raise InputError(f"timeout must be a positive number of seconds, or null, not {timeout}")
        used = used_keys(cfg)
        self.used |= used
        if self._commits is None:
            self._commits = commits(folder_in_use() or Path.cwd())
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
            self._name if checked(resolved(cfg, "rerun"), bool, "rerun") else None,
            checked(resolved(cfg, "details"), bool, "details"),
            resolved(cfg.hydra.job, "env_set") if "job" in cfg.hydra else {},
            self._commits,
        )

    def _identity(self, settings: dict[str, Any], where: str) -> Identity:
        name = digest(repr(settings))
        if name not in self.identities:
            self.identities[name] = Identity.of(settings, where)
        return self.identities[name]


class _Planner:
    """Composing takes a good part of a second, so jobs that differ only in plain values share one config."""

    def __init__(self, arguments: Sequence[str], multirun: bool) -> None:
        self.overrides = {item.get_key_element(): item for item in map(parse_override, arguments)}
        plugins = plugin_folder(arguments)
        alternatives = [_alternatives(item, multirun, plugins) for item in self.overrides.values()]
        self.combinations = list(product(*alternatives))
        if not self.combinations:
            raise InputError(_EMPTY)
        self.swept_keys = {key for key, item in self.overrides.items() if item.is_sweep_override()}
        self.names_overrides = any("override" in text and "${hydra" in text for text in arguments)
        self.first = compose_with_hydra(config_folder(), self.combinations[0])
        self.configs = {self._shared(self.combinations[0]): self.first}
        self.maker = JobMaker()

    def jobs(self) -> Iterator[Job]:
        for combination in self.combinations:
            for overrides in self._with_cases(combination):
                swept = tuple(text for text in overrides if self._is_swept(text))
                yield self.maker.job(self._config(overrides), swept)

    def _with_cases(self, overrides: Sequence[str]) -> Iterator[Sequence[str]]:
        """Expand `data.name=glob(...)` to the cases in these overrides' `data.path`."""
        glob = self.overrides[CASE_NAME].value() if CASE_NAME in self.overrides else None
        if not isinstance(glob, Glob):
            yield overrides
            return
        data = self._config(overrides).data
        if "path" not in list(data):
            raise InputError(f"{CASE_NAME}=glob(...) needs data=cases and data.path")
        for name in glob.filter(case_names(Path(str(resolved(data, "path"))))):
            yield [
                f"{CASE_NAME}={quoted(name)}" if text == f"{CASE_NAME}=???" else text for text in overrides
            ]

    def _is_swept(self, text: str) -> bool:
        return text.partition("=")[0] in self.swept_keys

    def _shared(self, overrides: Sequence[str]) -> tuple[str, ...]:
        """The overrides that have to be composed."""
        return tuple(
            t for t in overrides if self.names_overrides or not self._is_swept(t) or not self._sets_value(t)
        )

    def _config(self, overrides: Sequence[str]) -> DictConfig:
        rest = self._shared(overrides)
        if rest not in self.configs:
            self.configs[rest] = compose_with_hydra(config_folder(), overrides, self.first)
        values = [text for text in overrides if text not in rest]
        for text in values:
            override = parse_override(text)
            OmegaConf.update(self.configs[rest], override.key_or_group, override.value())
        return self.configs[rest]

    def _sets_value(self, text: str) -> bool:
        override = parse_override(text)
        return (
            override.type is OverrideType.CHANGE
            and "${hydra:" not in text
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
    asked = os.environ.get("WANDB_MODE")
    chosen = any(
        text.startswith("wandb.mode=") for text in OmegaConf.select(cfg, "hydra.overrides.task") or ()
    )
    if asked == "disabled":
        mode = "disabled"
    elif os.environ.get("WANDB_SWEEP_ID") and mode == "offline" and not chosen and asked in (None, "online"):
        mode = "online"  # Whoever starts `wandb agent` asks for that: its server waits for the metrics.
    return Tracking(str(cfg.study), mode, project, entity)


def _choices(cfg: DictConfig, used: set[str]) -> dict[str, str]:
    """Hydra writes `mechanism@data.mechanism` where a data set makes that choice itself."""
    choices = {}
    for place, option in reversed(list(cfg.hydra.runtime.choices.items())):
        group, _, package = place.partition("@")
        if "/" not in group and (package or group).partition(".")[0] in used:
            choices[group] = option
    return choices
