"""Progress bars and stage timings. Bars appear only inside `showing_progress`, on a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")
_display: ContextVar["Progress | None"] = ContextVar("display", default=None)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the bars of `track` within this context, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        token = _display.set(display)
        try:
            yield
        finally:
            _display.reset(token)


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    """Iterate over `items`, with a bar if bars are being shown."""
    display = _display.get()
    if display is None:
        yield from items
        return
    task = display.add_task(description, total=len(items))
    try:
        for item in items:
            yield item
            display.advance(task)
    finally:
        display.remove_task(task)


class Stopwatch:
    """A stopwatch adds up seconds by stage. A stage inside another is not counted in the outer one."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Count the time within this context towards the stage `name`."""
        start, counted = time.perf_counter(), sum(self.seconds.values())
        try:
            yield
        finally:
            inner = sum(self.seconds.values()) - counted
            self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - start - inner
