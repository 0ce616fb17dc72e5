"""From the cells of a grid to their jobs, at the scale and with the overrides that the user chose."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from omegaconf import DictConfig, OmegaConf

from tactic.errors import InputError
from tactic.harness.composing import compose_with_hydra, parse_single, with_hydra_values
from tactic.harness.config import compose_plain, config_folder, resolved
from tactic.harness.job import Job
from tactic.harness.parts import checked
from tactic.harness.planning import JobMaker
from tactic.harness.usage import used_keys
from tactic.studies.definitions import Column, Experiment, Row

DATA_GROUPS = ("data", "mechanism", "graph", "noise")
ALWAYS_READ = (*DATA_GROUPS, "scale", "seed", "split")
UNLISTED = ("scale", "store", "out", "study", "timeout", "jobs_per_task", "plugins", "rerun", "details")
"""Settings that a table need not list: it names its scale, and the others only say where jobs run."""
# A W&B run takes longer to start than most of these jobs take to finish.
DEFAULTS = ("wandb.mode=disabled",)
NO_METHOD = "method=empty"


class GridJobs:
    """Makes the jobs of a cell. A definition's own overrides win over the user's, which win over the scale's.

    Composing takes a good part of a second, and there are hundreds of cells. So rows and columns are composed
    apart, each from its choices of groups alone, and plain values are set afterwards.
    """

    def __init__(self, overrides: Sequence[str]) -> None:
        for text in overrides:
            if _key(text) in ("method", *DATA_GROUPS):
                raise InputError(
                    f"{text}: each table chooses its methods and data; sweep with `tactic run -m`"
                )
        # These groups' settings differ between rows or columns, so Hydra cannot check them here.
        general = [text for text in overrides if _group(text) not in ("method", "backbone", *DATA_GROUPS)]
        self.cfg = compose_with_hydra(config_folder(), _merged(DEFAULTS, general))
        self.scale: str = self.cfg.hydra.runtime.choices["scale"]
        self.settings = resolved(self.cfg.scale, "reproduce")
        chosen = set(map(_key, overrides))
        if "scale.reproduce.main_instances" not in chosen and "scale.reproduce.instances" in chosen:
            self.settings["main_instances"] = self.settings["instances"]
        # A user's own scale need not have it.
        self.settings.setdefault("main_instances", self.settings["instances"])
        for name in ("instances", "main_instances", "timed_instances"):
            if checked(self.settings[name], int, f"scale.reproduce.{name}") < 1:
                raise InputError(f"scale.reproduce.{name} must be at least 1, not {self.settings[name]}")
        self._given = [text for text in overrides if not _key(text).startswith("hydra")]
        self._plugins = [text for text in overrides if _key(text) in ("plugins", "hydra.searchpath")]
        self._groups = set(self.cfg.hydra.runtime.choices)
        self._maker, self._effective = JobMaker(), set[str]()
        self._jobs: dict[tuple[str, ...], tuple[Job, bool]] = {}

    def jobs(self, row: Row, column: Column) -> list[Job]:
        """Return a job for each instance. A column gives every row the same instances, in the same order."""
        count = column.instances or self.settings[column.instances_setting]
        variants: list[tuple[str, ...]] = [(variant,) for variant in column.variants] or [()]
        taken = set(map(_key, [*self.settings["overrides"], *self._given, *row.overrides]))
        jobs, own = [], (*row.overrides, *(text for text in _merged(row.defaults) if _key(text) not in taken))
        for index in range(min(count, column.at_most or count)):
            job = self._job(own, column.overrides + variants[index % len(variants)])
            seed = job.seed + index // len(variants)
            jobs.append(replace(job, seed=seed, swept=(*job.swept, f"seed={seed}")))
        return jobs

    def all_jobs(self, experiments: Iterable[Experiment]) -> list[Job]:
        """Return each distinct job once. Every cell gets its first instance before any gets a second."""
        cells = [
            self.jobs(term, column)
            for experiment in experiments
            if experiment.kind != "training_sets"
            for panel in experiment.panels
            for row in filter(None, (*panel.rows, experiment.on_validation(panel)))
            for term in filter(None, (row, row.minus))
            for column in experiment.columns
        ]
        placed = sorted(
            ((index, job) for cell in cells for index, job in enumerate(cell)), key=lambda p: p[0]
        )
        jobs: dict[str, Job] = {}
        for _, job in placed:
            jobs.setdefault(job.key, job)
        return list(jobs.values())

    def changes(self) -> list[str]:
        """The user's overrides that can bear on a result."""
        return [text for text in self._given if _key(text) not in UNLISTED and _group(text) != "wandb"]

    def warning(self) -> str | None:
        """One line that names the overrides which none of the jobs so far has used, if there are any."""
        unused = [text for text in self.changes() if text not in self._effective]
        return f"No effect on these experiments: {' '.join(unused)}" if unused else None

    def _job(self, row: tuple[str, ...], column: tuple[str, ...]) -> Job:
        """The row's method on the column's data."""
        if any(map(_is_of_data, row)) or not all(map(_is_of_data, column)):
            return self._composed_job(row + column)[0]
        method, reads_data = self._composed_job(row)
        if reads_data:
            return self._composed_job(row + column)[0]
        data = self._composed_job((NO_METHOD, *column))[0]
        choices = {group: option for group, option in method.choices.items() if group not in DATA_GROUPS}
        return replace(
            method,
            data=data.data,
            data_identity=data.data_identity,
            choices=data.choices | choices,
            swept=row + column,
        )

    def _composed_job(self, own: tuple[str, ...]) -> tuple[Job, bool]:
        """A job, and whether its method refers to the data's settings."""
        if own not in self._jobs:
            given = [text for text in self._given if NO_METHOD not in own or _group(text) != "method"]
            cfg, applied = self._config(_merged(DEFAULTS, self.settings["overrides"], given, own))
            for text in _merged(own):
                if text not in applied:
                    raise InputError(f"unknown setting {_key(text)!r} in the definition's {' '.join(own)}")
            job, used = self._maker.job(cfg, own), used_keys(cfg, ["method"])
            self._jobs[own] = job, not used.isdisjoint(DATA_GROUPS)
            self._effective |= {
                text for text in applied if _key(text).partition(".")[0] in {*used, *ALWAYS_READ}
            }
        return self._jobs[own]

    def _config(self, overrides: list[str]) -> tuple[DictConfig, list[str]]:
        """The config, and the overrides that it has a place for."""
        groups = [text for text in overrides if _key(text) in self._groups]
        of_data = tuple(text for text in groups if _key(text) in DATA_GROUPS)
        settings, choices = compose_plain([*self._plugins, *sorted(set(groups) - set(of_data))])
        data_settings, data_choices = compose_plain([*self._plugins, *of_data])
        choices = {place: option for place, option in choices.items() if place not in DATA_GROUPS}
        choices |= {place: v for place, v in data_choices.items() if place.partition("@")[0] in DATA_GROUPS}
        data = {group: data_settings[group] for group in DATA_GROUPS}
        hydra = {"runtime": {"choices": choices}, "job": {"env_set": resolved(self.cfg.hydra.job, "env_set")}}
        cfg = OmegaConf.create({**settings, **data, "hydra": hydra})
        applied = list(groups)
        for text in overrides:
            if text not in groups and (text.startswith("+") or _has(cfg, _key(text))):
                value = parse_single(text).value()
                filled = with_hydra_values(value, self.cfg) if isinstance(value, str) else value
                OmegaConf.update(cfg, _key(text), filled)
                applied.append(text)
        return cfg, applied


def _has(cfg: DictConfig, key: str) -> bool:
    parent, _, name = key.rpartition(".")
    node = OmegaConf.select(cfg, parent) if parent else cfg
    return isinstance(node, DictConfig) and name in node.keys()  # noqa: SIM118  `in` skips missing values.


def _key(text: str) -> str:
    return text.lstrip("+").partition("=")[0]


def _is_of_data(text: str) -> bool:
    return _key(text).partition(".")[0] in DATA_GROUPS


def _group(text: str) -> str | None:
    """The group whose setting `text` changes, if it changes one."""
    group, dot, _ = _key(text).partition(".")
    return group if dot else None


def _merged(*layers: Iterable[str]) -> list[str]:
    return list({_key(text): text for layer in layers for text in layer}.values())
