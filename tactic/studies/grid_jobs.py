"""Make the jobs of a table's cells, at the scale and with the overrides that the user chose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from omegaconf import DictConfig

from tactic.errors import InputError, check_at_least
from tactic.harness.config import compose, hydra_values, resolved
from tactic.harness.job import Job
from tactic.harness.overrides import key_of
from tactic.harness.parts import checked
from tactic.harness.planning import JobMaker
from tactic.harness.record import Record
from tactic.harness.usage import is_read, read_paths, top_level
from tactic.studies.cell_configs import DATA_GROUPS, CellConfigs, Overrides, is_of_data
from tactic.studies.definitions import Column, Experiment, Row

ALWAYS_READ = (*DATA_GROUPS, "scale.reproduce", "seed", "split", "experiment")
UNLISTED = ("scale", "store", "out", "study", "timeout", "jobs_per_task", "plugins", "rerun", "details")
"""Settings that a table need not list: it names its scale, and the others only say where jobs run."""
# A W&B run takes longer to start than most of these jobs take to finish.
DEFAULTS = ("wandb.mode=disabled",)
NO_METHOD = "method=empty"


class GridJobs:
    """This makes each cell's jobs. A definition's overrides win over the user's, and those over the scale's.

    There are hundreds of cells, so a row's method and a column's data are made apart wherever neither
    depends on the other.
    """

    def __init__(self, overrides: Sequence[str]) -> None:
        for text in overrides:
            if key_of(text) in ("method", *DATA_GROUPS):
                raise InputError(
                    f"{text}: each table chooses its methods and data; sweep with `tactic run -m`"
                )
        # These groups' settings differ between rows or columns, so Hydra cannot check them here.
        general = [text for text in overrides if _group(text) not in ("method", "backbone", *DATA_GROUPS)]
        self.cfg = compose(_merged(DEFAULTS, general))
        self.scale: str = self.cfg.hydra.runtime.choices["scale"]
        self.settings = _scale_settings(self.cfg, set(map(key_of, overrides)))
        self._given = [text for text in overrides if not key_of(text).startswith("hydra")]
        self._configs = CellConfigs(self.cfg, overrides)
        self._maker, self._effective = JobMaker(), set[str]()
        self._jobs: dict[tuple[Overrides, frozenset[str]], tuple[Job, bool]] = {}

    def composing(self, experiments: Iterable[Experiment]) -> AbstractContextManager[None]:
        """Return a context in which the machine's cores compose these experiments' configs, ahead of use."""
        wanted: list[Overrides] = []
        for row, column in (cell for experiment in experiments for cell in experiment.cells()):
            own = self._of_row(row)
            for data in _variants(column):
                wanted += [own, (NO_METHOD, *data)] if _are_apart(own, data) else [own + data]
        common = (*self.settings["overrides"], *self._given)
        return self._configs.composing(_merged(common, own) for own in dict.fromkeys(wanted))

    def jobs(self, row: Row, column: Column) -> list[Job]:
        """Return a job for each instance. A column gives every row the same instances, in the same order."""
        if column.needs and column.needs not in map(key_of, self._given):
            return []
        count = self.settings[column.instances_setting]
        # The smoke scale keeps our own definitions small, whatever number of instances they ask for.
        if column.instances and (row.is_users or self.scale != "smoke"):
            count = column.instances
        variants = _variants(column)
        own, fixed = self._of_row(row), self._configs.keys_of_presets(row.overrides)
        jobs = []
        for index in range(min(count, column.at_most or count)):
            job = self._job(own, variants[index % len(variants)], fixed)
            seed = job.seed + index // len(variants)
            jobs.append(replace(job, seed=seed, swept=(*job.swept, f"seed={seed}")))
        return jobs

    def all_jobs(self, experiments: Sequence[Experiment]) -> list[Job]:
        """Return each distinct job once. Every cell gets its first instance before any gets a second."""
        with self.composing(experiments):
            cells = [self.jobs(*cell) for experiment in experiments for cell in experiment.cells()]
        placed = [(index, job) for cell in cells for index, job in enumerate(cell)]
        jobs: dict[str, Job] = {}
        for _, job in sorted(placed, key=lambda pair: pair[0]):
            jobs.setdefault(job.key, job)
        return list(jobs.values())

    def changes(self) -> list[str]:
        """Return the user's overrides that can bear on a result."""
        return [text for text in self._given if key_of(text) not in UNLISTED and _group(text) != "wandb"]

    def warning(self) -> str | None:
        """Name the overrides that none of the jobs so far has used. A `+key` among them is an error."""
        unused = [text for text in self.changes() if text not in self._effective]
        for text in unused:
            if text.startswith("+"):
                raise InputError(f"nothing in these experiments reads {text}; check its spelling")
        return f"No effect on these experiments: {' '.join(unused)}" if unused else None

    def _of_row(self, row: Row) -> Overrides:
        """Return the row's overrides, with those of its defaults that nothing else sets."""
        taken = set(map(key_of, [*self.settings["overrides"], *self._given, *row.overrides]))
        return (*row.overrides, *(text for text in _merged(row.defaults) if key_of(text) not in taken))

    def _job(self, row: Overrides, column: Overrides, fixed: frozenset[str]) -> Job:
        """Return the row's method on the column's data. The user cannot change the `fixed` keys."""
        if not _are_apart(row, column):
            return self._composed_job(row + column, fixed)[0]
        method, reads_data = self._composed_job(row, fixed)
        if reads_data or method.data != self._composed_job((NO_METHOD,))[0].data:
            return self._composed_job(row + column, fixed)[0]
        data = self._composed_job((NO_METHOD, *column))[0]
        choices = {group: option for group, option in method.choices.items() if group not in DATA_GROUPS}
        return replace(
            method,
            data=data.data,
            data_identity=data.data_identity,
            choices=data.choices | choices,
            swept=row + column,
        )

    def _composed_job(self, own: Overrides, fixed: frozenset[str] = frozenset()) -> tuple[Job, bool]:
        """Return a job, and whether its method refers to the data's settings."""
        if (own, fixed) not in self._jobs:
            given = [text for text in self._given if key_of(text) not in fixed]
            if NO_METHOD in own:
                given = [text for text in given if _group(text) != "method"]
            cfg, applied = self._configs.config(_merged(DEFAULTS, self.settings["overrides"], given, own))
            for text in _merged(own):
                if text not in applied:
                    raise InputError(f"unknown setting {key_of(text)!r} in the definition's {' '.join(own)}")
            with hydra_values(self.cfg):
                job = self._maker.job(cfg, own)
            read = read_paths(cfg, ["method"])
            self._jobs[own, fixed] = job, not top_level(read).isdisjoint(DATA_GROUPS)
            self._effective |= {text for text in applied if is_read(key_of(text), {*read, *ALWAYS_READ})}
        return self._jobs[own, fixed]


def usual_scale(records: Sequence[Record]) -> str:
    """Return the scale of most of the records that have one."""
    scales = Counter(record.choices["scale"] for record in records if "scale" in record.choices)
    return max(sorted(scales), key=scales.__getitem__, default="cpu")


def _scale_settings(cfg: DictConfig, chosen: set[str]) -> dict[str, Any]:
    """Return `scale.reproduce`. A user who sets only `instances` there means it for the main tables too."""
    settings = resolved(cfg.scale, "reproduce")
    follows = "scale.reproduce.instances" in chosen and "scale.reproduce.main_instances" not in chosen
    if follows or "main_instances" not in settings:
        settings["main_instances"] = settings["instances"]
    for name in ("instances", "main_instances", "timed_instances"):
        count = checked(settings[name], int, f"scale.reproduce.{name}")
        check_at_least(1, "scale.reproduce", **{name: count})
    return settings


def _variants(column: Column) -> list[Overrides]:
    """Return the overrides that the column's instances take in turn."""
    return [(*column.overrides, variant) for variant in column.variants] or [column.overrides]


def _are_apart(row: Overrides, column: Overrides) -> bool:
    """Tell whether the row sets nothing of the data, and the column nothing else."""
    return not any(map(is_of_data, row)) and all(map(is_of_data, column))


def _group(text: str) -> str | None:
    """Return the group whose setting `text` changes, if it changes one."""
    group, dot, _ = key_of(text).partition(".")
    return group if dot else None


def _merged(*layers: Iterable[str]) -> list[str]:
    """Keep the last override of each key."""
    return list({key_of(text): text for layer in layers for text in layer}.values())
