"""Do one piece of work in a copy of this process, while the process itself goes on with other work."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

Answer = TypeVar("Answer")


@contextmanager
def on_second_core(work: Callable[[], Answer]) -> Iterator[Callable[[], Answer]]:
    """Start `work` in a fork, and yield the function that waits for its answer.

    Where forking is unsafe or the fork fails, that function does the work itself, and raises its errors.
    """
    # A fork deadlocks on a lock that another thread holds, and JAX has threads that Python does not count.
    if sys.platform != "linux" or threading.active_count() > 1 or "jax" in sys.modules:
        yield work
        return
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_answer() -> None:
        receiver.close()  # Otherwise the fork would wait for ever on a parent that was killed.
        with suppress(BaseException):
            sender.send(work())

    def answer() -> Answer:
        try:
            return receiver.recv()
        except (EOFError, OSError):
            return work()

    fork = context.Process(target=send_answer)
    with sender, suppress(OSError):
        fork.start()
    try:
        yield answer
    finally:
        receiver.close()
        if fork.is_alive():
            fork.kill()
            fork.join()
