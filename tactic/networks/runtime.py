"""Compiling JAX programs: once per shape, kept on disk, and timed apart from the work."""

import functools
import os
import warnings
from collections.abc import Callable
from typing import Any

import jax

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
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("error", "Error reading persistent compilation cache")
                return function.lower(*arguments).compile()
        except UserWarning:
            # JAX never replaces a damaged entry, and does not say which file it is.
            for entry in (cache_folder() / "jax").glob("*-cache"):
                entry.unlink(missing_ok=True)
            return function.lower(*arguments).compile()
