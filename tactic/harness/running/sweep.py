"""See jobs through on this machine: skip the finished, record every outcome, and go on after a failure."""

import sys
from collections.abc import Iterator, Sequence
from queue import SimpleQueue

from filelock import Timeout
from joblib import Parallel, delayed

from tactic.harness.job import Job
from tactic.harness.record import Record
from tactic.harness.running.backlog import Backlog
from tactic.harness.running.execution import Outcome, execute, load_libraries
from tactic.harness.running.machine import Share
from tactic.harness.running.tracking import log_run, owes_run, promise_run
from tactic.harness.running.worker import Runner, Worker, WorkerDied
from tactic.harness.store import Store

LOGGING_SECONDS = IMPORT_SECONDS = 300
"""Beyond these, W&B or an import is taken to hang."""


def run_job(job: Job, runner: Runner, wait: bool = True) -> Outcome:
    """Run the job unless it is stored. If another sweep has it and `wait` is false, raise Timeout."""
    store = Store(job.store)
    with store.lock(job.key).acquire(blocking=wait):
        if record := store.result(job):
            outcome = Outcome(job, record, reused=True)
        else:
            outcome = _attempt(job, runner)
            promise_run(job)
            store.save(job, outcome.record)
        if owes_run(job):
            _log(job, outcome.record, runner)
        return outcome


def run_jobs(jobs: Sequence[Job], shares: Sequence[Share]) -> Iterator[Outcome]:
    """Yield outcomes as they come, from one worker process for each share of the machine."""
    workers = [Worker(share) for share in shares]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def supervise(backlog: Backlog, wait: bool) -> Outcome | Job:
        worker = idle.get()
        with backlog.next_job() as job:
            try:
                return run_job(job, worker, wait)
            except Timeout:
                return job
            finally:
                idle.put(worker)

    # The threads only wait for their workers. Jobs that another sweep holds are left until the end.
    threads = Parallel(len(workers), backend="threading", batch_size=1, return_as="generator_unordered")
    interrupted = True
    try:
        held, backlog = [], Backlog(jobs)
        for answer in threads(delayed(supervise)(backlog, wait=False) for _ in jobs):
            if isinstance(answer, Job):
                held.append(answer)
            else:
                yield answer
        backlog = Backlog(held)
        yield from threads(delayed(supervise)(backlog, wait=True) for _ in held)
        interrupted = False
    finally:
        for worker in workers:
            worker.close(kill=interrupted)


def _attempt(job: Job, runner: Runner) -> Outcome:
    runner.set_environment(job.environment)
    try:
        if job.timeout is not None:
            runner.call(IMPORT_SECONDS, load_libraries, job)
        return runner.call(job.timeout, execute, job)
    except TimeoutError:
        return Outcome(job, Record.unfinished(job, "timed_out", f"it was stopped after {job.timeout:g} s"))
    except WorkerDied as error:
        return Outcome(
            job, Record.unfinished(job, "failed", f"its process died, perhaps out of memory: {error}")
        )


def _log(job: Job, record: Record, runner: Runner) -> None:
    try:
        cause = runner.call(LOGGING_SECONDS, log_run, job, record)
    except (TimeoutError, WorkerDied) as error:
        cause = type(error).__name__
    if cause:
        print(
            f"tactic: warning: W&B failed for {job.label} ({cause}). "
            "The record is stored, and the same command will log it.",
            file=sys.stderr,
        )
