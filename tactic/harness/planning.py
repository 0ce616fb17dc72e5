"""Check a composed config, and make its jobs."""

import os
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import Glob
from omegaconf import DictConfig, OmegaConf

from tactic.datasets.real.cases import case_names
from tactic.datasets.streams import instance_rng
from tactic.errors import InputError, check_at_least
from tactic.harness.config import folder_setting, hydra_values, resolved
from tactic.harness.identity import Identity, digest
from tactic.harness.job import Job, Tracking
from tactic.harness.overrides import key_of, overrides_of, parse_override, quoted
from tactic.harness.parts import checked
from tactic.harness.plugins.folder import folder_in_use
from tactic.harness.usage import read_paths, top_level
from tactic.outputs.provenance import commits

CASE_NAME = "data.name"
RUN_SETTINGS = (
    *("seed", "split", "instances", "objective", "store", "out", "plugins", "rerun", "details", "timeout"),
    *("jobs_per_task", "study", "wandb.mode", "wandb.project", "wandb.entity"),
)
"""What `tactic run` itself reads, beside the method and the data."""


class JobMaker:
    """This makes the jobs of one command. It identifies each distinct method or data source only once."""

    def __init__(self) -> None:
        self.read: set[str] = set()
        """The dotted keys that the jobs so far have read."""
        self._identities: dict[str, Identity] = {}
        self._name = uuid.uuid4().hex[:12]
        self._commits: dict[str, str] | None = None
        self._previous: DictConfig | None = None

    def jobs(self, cfg: DictConfig, swept: Sequence[str] = ()) -> Iterator[Job]:
        """Yield a job for each of the config's `instances`, and for each case if `data.name` is a glob.

        `swept` lists the overrides that tell this config from the others of its sweep.
        """
        with hydra_values(cfg):
            count = checked(resolved(cfg, "instances"), int, "instances")
            check_at_least(1, instances=count)
            first, cases = checked(resolved(cfg, "seed"), int, "seed"), _matching_cases(cfg)
            for of_case in [{CASE_NAME: case} for case in cases] or [{}]:
                for seed in range(first, first + count):
                    changes: dict[str, Any] = dict(of_case)
                    if count > 1:
                        changes["seed"] = seed
                    yield self._changed_job(cfg, swept, changes)

    def job(self, cfg: DictConfig, swept: Sequence[str]) -> Job:
        """Return the one job of a config. Any setting that cannot be used raises an InputError."""
        if self._previous is not None:  # So that `${now:...}` gives one time for the whole command.
            OmegaConf.copy_cache(self._previous, cfg)
        self._previous = cfg
        method, data, seed, split = (resolved(cfg, key) for key in ("method", "data", "seed", "split"))
        instance_rng(split, seed)  # This refuses a bad seed or split.
        timeout = checked(resolved(cfg, "timeout"), float | None, "timeout")
        if timeout is not None and not 0 < timeout < 1e9:
            raise InputError(f"timeout must be a positive number of seconds, or null, not {timeout}")
        read = read_paths(cfg, ["method", "data"])
        self.read |= read
        if self._commits is None:
            self._commits = commits(folder_in_use() or Path.cwd())
        return Job(
            method=method,
            data=data,
            seed=seed,
            split=split,
            method_identity=self._identity(method, "method"),
            data_identity=self._identity(data, "data"),
            choices=_choices(cfg, top_level(read)),
            swept=tuple(swept),
            store=folder_setting(cfg, "store"),
            timeout=timeout,
            tracking=_tracking(cfg),
            rerun=self._name if checked(resolved(cfg, "rerun"), bool, "rerun") else None,
            details=checked(resolved(cfg, "details"), bool, "details"),
            environment=resolved(cfg.hydra.job, "env_set"),
            commits=self._commits,
        )

    def _changed_job(self, cfg: DictConfig, swept: Sequence[str], changes: dict[str, Any]) -> Job:
        """Other settings may refer to the changed ones, so the config itself is changed for a moment."""
        before = {key: OmegaConf.select(cfg, key) for key in changes}
        labels = [text for text in swept if key_of(text) not in changes]
        for key, value in changes.items():
            OmegaConf.update(cfg, key, value)
            labels.append(f"{key}={quoted(value) if isinstance(value, str) else value}")
        job = self.job(cfg, labels)
        for key, value in before.items():
            OmegaConf.update(cfg, key, value)
        return job

    def _identity(self, settings: dict[str, Any], where: str) -> Identity:
        name = digest(repr(settings))
        if name not in self._identities:
            self._identities[name] = Identity.of(settings, where)
        return self._identities[name]


def _matching_cases(cfg: DictConfig) -> list[str]:
    """Return the cases that `data.name=glob(...)` stands for, or none if the name is no glob."""
    name = OmegaConf.select(cfg, CASE_NAME)
    glob = parse_override(f"{CASE_NAME}={name}").value() if str(name).startswith("glob(") else None
    if not isinstance(glob, Glob):
        return []
    if "path" not in list(cfg.data):
        raise InputError(f"{CASE_NAME}=glob(...) needs data=cases and data.path")
    folder = Path(str(resolved(cfg.data, "path")))
    if not (cases := glob.filter(case_names(folder))):
        raise InputError(f"the sweep is empty: {CASE_NAME}={name} matches no case in {folder}")
    return cases


def _tracking(cfg: DictConfig) -> Tracking:
    kinds, given = Tracking.__annotations__, resolved(cfg, "wandb")
    mode, project, entity = (
        checked(given[key], kinds[key], f"wandb.{key}") for key in ("mode", "project", "entity")
    )
    asked = os.environ.get("WANDB_MODE")
    chosen = "wandb.mode" in map(key_of, overrides_of(cfg))
    if asked == "disabled":
        mode = "disabled"
    elif os.environ.get("WANDB_SWEEP_ID") and mode == "offline" and not chosen and asked in (None, "online"):
        mode = "online"  # Whoever starts `wandb agent` asks for that: its server waits for the metrics.
    return Tracking(str(resolved(cfg, "study")), mode, project, entity)


def _choices(cfg: DictConfig, used: set[str]) -> dict[str, str]:
    """Hydra writes `mechanism@data.mechanism` where a data set makes that choice itself."""
    choices = {}
    for place, option in reversed(list(cfg.hydra.runtime.choices.items())):
        group, _, package = place.partition("@")
        if "/" not in group and (package or group).partition(".")[0] in {*used, "experiment"}:
            choices[group] = option
    return choices
