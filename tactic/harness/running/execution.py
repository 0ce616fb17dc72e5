"""Run one job in this process."""

import time
import traceback
from dataclasses import dataclass

from tactic.datasets.streams import method_rng
from tactic.errors import InputError, UnavailableError
from tactic.files import write_atomically
from tactic.graphs.knowledge import Knowledge
from tactic.harness.job import Job
from tactic.harness.record import Record, Status
from tactic.harness.store import Store
from tactic.methods.discovery import Discovery, Oracle
from tactic.methods.plain_table import run_method
from tactic.methods.shared import sharing


@dataclass(frozen=True, eq=False)
class Outcome:
    job: Job
    record: Record
    reused: bool = False
    """The store already held the record."""
    bad_input: bool = False
    discovery: Discovery | None = None
    """Unrounded and unthinned, if the job has just run."""


def execute(job: Job) -> Outcome:
    """An error in the job becomes its record. Unless it is an Oracle, the method sees only the table."""
    store = Store.shared_by(job)
    try:
        instance, method = job.instance(), job.part("method")
        if isinstance(method, Oracle):
            method = method.with_truth(instance.truth)
        start = time.perf_counter()
        with sharing(store.stage, store.workspace):
            knowledge, rng = Knowledge.none(instance.table.d), method_rng(job.split, job.seed)
            found = run_method(method, instance.table, knowledge, rng)
        return Outcome(
            job, Record.finished(job, instance, found, time.perf_counter() - start), discovery=found
        )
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


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:1000]
