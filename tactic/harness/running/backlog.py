"""Hand a sweep's jobs to its workers so that none of them has to wait for another."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from tactic.harness.job import Job


class Backlog:
    """A backlog gives out jobs in their order, but passes over those that share work with a running one.

    The first job to need shared work does it, and the others would only wait for that with their core idle.
    """

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._waiting = [(job, _shared_work(job)) for job in jobs]
        self._running: list[Hashable] = []
        self._lock = threading.Lock()

    @contextmanager
    def next_job(self) -> Iterator[Job]:
        """Take a job, which counts as running within this context."""
        with self._lock:
            free = (place for place, (_, work) in enumerate(self._waiting) if work not in self._running)
            job, work = self._waiting.pop(next(free, 0))
            self._running.append(work)
        try:
            yield job
        finally:
            with self._lock:
                self._running.remove(work)


def _shared_work(job: Job) -> Hashable:
    """A static model's jobs share its training. Others share stages on one instance, such as NOTEARS."""
    if job.choices.get("method") == "static":
        return job.method_identity.settings_digest
    return job.data_identity.settings_digest, job.seed, job.split
