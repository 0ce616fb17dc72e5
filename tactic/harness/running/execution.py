"""Run one job in this process."""

import time
import traceback
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tactic.datasets.streams import method_rng
from tactic.errors import InputError, UnavailableError
from tactic.files import write_atomically
from tactic.graphs.knowledge import Knowledge
from tactic.harness.job import Job
from tactic.harness.record import Record, Status
from tactic.harness.steps import steps_taken
from tactic.harness.store import Store
from tactic.methods.discovery import Discovery, Oracle
from tactic.methods.plain_table import run_method
from tactic.methods.shared import sharing
from tactic.methods.true_tiers import TrueTiers
from tactic.tables.table import Table


@dataclass(frozen=True, eq=False)
class Outcome:
    """An outcome is a job with its record, and says how the record came about."""

    job: Job
    record: Record
    reused: bool = False
    """The store already held the record."""
    bad_input: bool = False
    """The job was refused for a cause that the user can put right."""
    discovery: Discovery | None = None
    """What the method found, before any rounding, if the job has just run."""


def execute(job: Job) -> Outcome:
    """Run the job, and turn any error into its record. Only a study of the truth sees more than the table."""
    store = Store.shared_by(job)
    try:
        instance, method = job.instance(), job.part("method")
        knowledge = Knowledge.none(instance.table.d)
        if isinstance(method, TrueTiers):
            knowledge = method.knowledge_of(instance)
            method = method.inner
        if isinstance(method, Oracle):
            method = method.with_truth(instance.truth)
        start = time.perf_counter()
        with sharing(store.stage, store.workspace):
            found = run_method(method, instance.table, knowledge, method_rng(job.split, job.seed))
        seconds, steps = time.perf_counter() - start, steps_taken(method, instance)
        return Outcome(job, Record.finished(job, instance, found, seconds, steps), discovery=found)
    except InputError as error:
        status: Status = "unavailable" if isinstance(error, UnavailableError) else "failed"
        return Outcome(job, Record.unfinished(job, status, _one_line(error)), bad_input=True)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A library's sys.exit, or a panic in Rust, is no Exception.
        log = store.scratch("logs") / f"{job.settings_key}.txt"
        write_atomically(log, traceback.format_exc().encode())
        cause = f"{type(error).__name__}: {_one_line(error)} (traceback: logs/{log.name} in the store)"
        return Outcome(job, Record.unfinished(job, "failed", cause))


def load_libraries(job: Job) -> None:
    """Import what the job needs, so that its time limit does not count that.

    Building a part imports its module. Our baselines import their libraries when first called, so one of
    them is also tried on three columns of noise.
    """
    with suppress(Exception):  # The job itself will meet the error, and record it.
        method, _ = job.part("method"), job.part("data")
        if type(method).__module__.startswith("tactic.methods.baselines."):
            rng = np.random.default_rng(0)
            run_method(method, Table.unnamed(rng.normal(size=(30, 3))), Knowledge.none(3), rng)


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:1000]
