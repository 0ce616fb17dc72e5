"""Work that several jobs have in common, such as a NOTEARS solve on the same table, or a static training."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from tactic.arrays import Floats

StageCache: TypeAlias = Callable[[str, object, Floats, Callable[[], Floats]], Floats]
Workspaces: TypeAlias = Callable[[str, object], AbstractContextManager[Path]]
_keepers: ContextVar[tuple[StageCache | None, Workspaces | None]] = ContextVar("shared", default=(None, None))


def shared(name: str, settings: object, values: Floats, compute: Callable[[], Floats]) -> Floats:
    """Return `compute()`, or inside `sharing` what it gave before for the same name, settings and values.

    `settings` is a dataclass or plain data. `compute` must depend on nothing else, and must not draw from the
    job's generator, or a job's result would depend on which jobs ran before it.
    """
    cache, _ = _keepers.get()
    return compute() if cache is None else cache(name, settings, values, compute)


@contextmanager
def workspace(name: str, settings: object) -> Iterator[Path]:
    """Yield a folder that no other job holds meanwhile, for files that depend on `settings` alone.

    Inside `sharing` it is as the last job with that name and those settings left it. Otherwise it is empty.
    """
    _, workspaces = _keepers.get()
    with tempfile.TemporaryDirectory() if workspaces is None else workspaces(name, settings) as folder:
        yield Path(folder)


@contextmanager
def sharing(cache: StageCache, workspaces: Workspaces | None = None) -> Iterator[None]:
    """Make `shared` and `workspace` keep their work in `cache` and `workspaces`, within this context."""
    token = _keepers.set((cache, workspaces))
    try:
        yield
    finally:
        _keepers.reset(token)
