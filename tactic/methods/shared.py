"""Stages that several jobs have in common, such as a NOTEARS solve on the same table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from tactic.arrays import Floats

StageCache: TypeAlias = Callable[[str, object, Floats, Callable[[], Floats]], Floats]
_cache: ContextVar[StageCache | None] = ContextVar("cache", default=None)


def shared(name: str, settings: object, values: Floats, compute: Callable[[], Floats]) -> Floats:
    """`compute()`, or inside `sharing` what it gave before for the same name, settings and values.

    `settings` is a dataclass or plain data. `compute` must depend on nothing else, and must not draw from
    the job's generator, or a job's result would depend on which jobs ran before it.
    """
    cache = _cache.get()
    return compute() if cache is None else cache(name, settings, values, compute)


@contextmanager
def sharing(cache: StageCache) -> Iterator[None]:
    token = _cache.set(cache)
    try:
        yield
    finally:
        _cache.reset(token)
