import os
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version

import pytest

os.environ["JAX_NUMPY_RANK_PROMOTION"] = "raise"
os.environ["WANDB_MODE"] = "offline"
os.environ["WANDB_ERROR_REPORTING"] = "false"
# By default a sweep or a report starts a process for each core, and each of those pays for its imports.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"
# Most of the suite's time goes to compiling programs that run for a moment. A flag that XLA does not know
# aborts the process, so these are set only for the release that is known to have them.
if version("jaxlib").startswith("0.10."):
    os.environ.setdefault(
        "XLA_FLAGS", "--xla_cpu_use_fusion_emitters=false --xla_backend_optimization_level=1"
    )

# Importing submitit resets logging, at which JAX's logger would close the stream that pytest captures.
with suppress(ImportError):
    import_module("submitit")


@pytest.fixture
def unoptimised(monkeypatch):
    """For tests of many tiny programs: they compile in a third of the time, and run several times slower."""
    import jax

    monkeypatch.setenv("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")  # For workers.
    jax.config.update("jax_disable_most_optimizations", True)
    yield
    jax.config.update("jax_disable_most_optimizations", False)


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that it does not leave the other workers idle at the end."""
    items.sort(key=lambda item: not item.name.startswith("test_everything_runs"))
