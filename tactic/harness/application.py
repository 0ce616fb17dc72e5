"""The Hydra application behind `tactic run`.

Hydra reads the command line, composes the config and drives the sweeper. A single job arrives here through
Hydra's task function, and a sweep's jobs through our launcher in `hydra_plugins/`, a whole batch at a time.
Either way, they are checked and then handed over together.
"""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Glob
from hydra.core.utils import JobReturn, JobStatus, env_override
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf

from tactic.errors import InputError
from tactic.harness.config import with_plugins
from tactic.harness.folders import config_folder
from tactic.harness.hydra_errors import one_line_errors
from tactic.harness.job import Job
from tactic.harness.overrides import key_of, overrides_of, parse_override, quoted
from tactic.harness.planning import CASE_NAME, RUN_SETTINGS, JobMaker
from tactic.harness.record import Record
from tactic.harness.sweep_configs import SweepConfigs
from tactic.harness.sweeper_defaults import is_tuning
from tactic.harness.usage import check_usage, read_paths


@dataclass(frozen=True)
class Batch:
    """A batch holds the jobs that Hydra asks for at one time. All of them have been checked."""

    jobs: list[Job]
    """Each distinct job once, in the order of the sweep."""
    cfg: DictConfig
    """The first job's config, for the settings that all share. It includes Hydra's own node."""
    is_sweep: bool
    warnings: list[str]


Handler: TypeAlias = Callable[[Batch], Sequence[Record] | None]
"""A handler returns a record for each job of the batch, or None if it only looks at the jobs."""


class _Stop(BaseException):
    """This leaves Hydra at once. It would catch an Exception, and add a report of its own."""


def run_application(arguments: Sequence[str], handle: Handler) -> None:
    """Run Hydra on these command-line arguments, and call `handle` on each batch of jobs."""
    main = hydra.main(str(config_folder()), "config", version_base="1.3")(Task(handle))
    # HYDRA_FULL_ERROR makes Hydra raise its errors. Otherwise it prints them and exits.
    with _command_line(_for_hydra(arguments)), env_override({"HYDRA_FULL_ERROR": "1"}), one_line_errors():
        try:
            main()
        except _Stop as stop:
            if stop.__cause__ is not None:
                raise stop.__cause__ from None


def planned_jobs(arguments: Sequence[str]) -> list[Job]:
    """Return the jobs that `tactic run` would run for these arguments."""
    jobs: list[Job] = []
    run_application(arguments, lambda batch: jobs.extend(batch.jobs))
    return jobs


class Task:
    """This is the application's task function. Our launcher also calls its `launch`."""

    def __init__(self, handle: Handler) -> None:
        self._handle, self._maker = handle, JobMaker()

    def __call__(self, job_config: DictConfig) -> float:
        """Run the config that Hydra has composed, and return its objective."""
        cfg: Any = OmegaConf.merge(OmegaConf.create({"hydra": HydraConfig.get()}), job_config)
        OmegaConf.set_readonly(cfg, False)
        try:
            jobs = list(self._maker.jobs(cfg))
            is_sweep = cfg.hydra.mode == RunMode.MULTIRUN or len(jobs) > 1
            return self._objectives([jobs], cfg, overrides_of(cfg), is_sweep)[0]
        except InputError as error:
            raise _Stop from error

    def set_up_sweep(self, context: HydraContext, sweep: DictConfig) -> None:
        """Get ready for the batches of the sweep that has this config."""
        self._context, self._sweep = context, sweep
        self._configs = SweepConfigs(context.config_loader, sweep)
        context.config_loader = self._configs  # type: ignore[assignment]

    def launch(self, batch: Sequence[Sequence[str]], first_number: int) -> list[JobReturn]:
        """Run a batch, which lists the overrides of each config, and return their objectives."""
        if not batch:
            raise InputError("the sweep is empty: a range or a glob matches nothing")
        numbered = list(enumerate(batch, first_number))
        jobs = [
            list(self._maker.jobs(self._config(number, overrides), self._configs.swept(overrides)))
            for number, overrides in numbered
        ]
        callbacks = self._context.callbacks
        for number, overrides in numbered:
            callbacks.on_job_start(config=self._config(number, overrides), task_function=self)
        cfg = self._config(*numbered[0])
        objectives = self._objectives(jobs, cfg, overrides_of(self._sweep), is_sweep=True)
        returns = []
        for (number, overrides), objective in zip(numbered, objectives, strict=True):
            returns.append(self._returned(overrides, objective))
            callbacks.on_job_end(config=self._config(number, overrides), job_return=returns[-1])
        if is_tuning(self._sweep):  # A tuner expects the launcher to make its folder.
            Path(self._sweep.hydra.sweep.dir).mkdir(parents=True, exist_ok=True)
        return returns

    def _returned(self, overrides: Sequence[str], objective: float) -> JobReturn:
        """Only a tuner is told of a failure. Hydra's plain sweeper would stop at it."""
        failed = math.isnan(objective) and is_tuning(self._sweep)
        returned = JobReturn(overrides, status=JobStatus.FAILED if failed else JobStatus.COMPLETED)
        returned.return_value = RuntimeError("a job gave no objective") if failed else objective
        return returned

    def _config(self, number: int, overrides: Sequence[str]) -> DictConfig:
        cfg = self._configs.load_sweep_config(self._sweep, overrides)
        cfg.hydra.job.num = cfg.hydra.job.id = number
        return cfg

    def _objectives(
        self, jobs: list[list[Job]], cfg: DictConfig, overrides: Sequence[str], is_sweep: bool
    ) -> list[float]:
        """Hand over the jobs, which are listed by config, and return each config's mean objective."""
        distinct: dict[tuple[object, str], Job] = {}
        for job in (job for own in jobs for job in own):
            distinct.setdefault((job.store, job.key), job)
        tunes = cfg.hydra.mode == RunMode.MULTIRUN and is_tuning(cfg)
        read = self._maker.read | read_paths(cfg, [*RUN_SETTINGS, "hydra.launcher", "hydra.job.env_set"])
        warnings = list(filter(None, [check_usage(overrides, cfg, read)]))
        if tunes and any(job.split == "test" for job in distinct.values()):
            warnings.append("This tunes on test instances. Add split=validation to keep them for reporting.")
        if not is_sweep and cfg.hydra.sweeper.get("params"):
            warnings.append("hydra.sweeper.params has no effect without -m.")
        records = self._handle(Batch(list(distinct.values()), cfg, is_sweep, warnings))
        if records is None:
            if tunes:  # Its next trials would depend on the results.
                raise _Stop
            return [math.nan] * len(jobs)
        by_job, name = dict(zip(distinct, records, strict=True)), str(cfg.objective)
        finished = [record for record in records if record.status == "finished"]
        if tunes and finished and not any(name in record.figures() for record in finished):
            raise InputError(f"objective={name} is no metric; choose from {', '.join(finished[0].figures())}")
        return [fmean(_objective(by_job[job.store, job.key], name) for job in own) for own in jobs]


def _objective(record: Record, name: str) -> float:
    """A job that did not finish, or that lacks the metric, gives NaN."""
    value = record.figures().get(name)
    return math.nan if value is None else value


def _for_hydra(arguments: Sequence[str]) -> list[str]:
    """Respell the overrides, and put them before the flags, since Hydra takes them only side by side."""
    overrides, flags = [], []
    for previous, word in zip(["", *arguments], arguments, strict=False):
        follows_flag = previous.startswith("-") and "=" not in word and not word.startswith("~")
        if word.startswith("-") or follows_flag:
            flags.append(word)
        else:
            overrides.append(_respelled(word))
    return [*with_plugins(overrides), *flags]


def _respelled(text: str) -> str:
    """Hydra's glob knows only config groups, so one over cases passes through it as text."""
    override = parse_override(text)
    if key_of(text) == CASE_NAME and isinstance(override.value(), Glob):
        return f"{CASE_NAME}={quoted(text.partition('=')[2])}"
    return str(override.input_line)


@contextmanager
def _command_line(arguments: list[str]) -> Iterator[None]:
    """Hydra's entry point reads `sys.argv`."""
    before, sys.argv = sys.argv, ["tactic", *arguments]
    try:
        yield
    finally:
        sys.argv = before
