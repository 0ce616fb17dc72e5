"""Compiling JAX programs: once per shape, kept on disk, and timed apart from the work."""

import functools
import hashlib
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import jax
from filelock import FileLock

from tactic.files import cache_folder
from tactic.progress import Stopwatch


@functools.cache
def keep_compiled_programs() -> None:
    """Switch on JAX's persistent cache, unless the user has set it up or it cannot be written."""
    if jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
        return
    folder = cache_folder() / "jax"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return
    if os.access(folder, os.W_OK):
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)


def compiled(function: Any, stopwatch: Stopwatch, *arguments: Any) -> Callable[..., Any]:
    """Return an `eqx.filter_jit` function, compiled for arguments like these."""
    keep_compiled_programs()
    with stopwatch.stage("compile"):
        lowered = function.lower(*arguments)
        try:
            with _in_turn(function, arguments), warnings.catch_warnings():
                warnings.filterwarnings("error", "Error reading persistent compilation cache")
                return lowered.compile()
        except UserWarning:
            # JAX never replaces a damaged entry, and does not say which file it is.
            for entry in (cache_folder() / "jax").glob("*-cache"):
                entry.unlink(missing_ok=True)
            return lowered.compile()


@contextmanager
def _in_turn(function: Any, arguments: tuple[Any, ...]) -> Iterator[None]:
    """Let one process at a time compile a function for these shapes, so that the others find it on disk."""
    shapes = [getattr(leaf, "shape", None) for leaf in jax.tree.leaves(arguments)]
    name = hashlib.sha256(repr([function.__name__, shapes]).encode()).hexdigest()[:20]
    with ExitStack() as stack:
        with suppress(OSError):  # Nothing can be shared through a cache that cannot be written.
            stack.enter_context(FileLock(cache_folder() / "jax" / f"{name}.lock"))
        yield
