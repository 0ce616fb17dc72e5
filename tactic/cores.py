"""The processor cores that this process may run on."""

import os


def usable_cores() -> list[int]:
    """List the cores that this process is allowed, or all of them where the system does not say."""
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))
