"""A method that does as it is told, importable by worker processes. It notes each call in a journal."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from tactic.errors import UnavailableError
from tactic.methods.discovery import Discovery
from tactic.methods.shared import shared


def note(line):
    with Path("journal").open("a") as journal:
        journal.write(f"{line}\n")


def wait_for_another_process():
    """Return only once two processes have come this far."""
    note(f"ready {os.getpid()}")
    for _ in range(6000):
        if len({line for line in Path("journal").read_text().splitlines() if line.startswith("ready")}) > 1:
            return
        time.sleep(0.01)
    raise RuntimeError("no other worker came")


def compile_a_program():
    """Compile as a training does, and note it if JAX had to do the work."""
    import equinox as eqx
    import jax

    from tactic.networks.runtime import compiled, keep_compiled_programs
    from tactic.progress import Stopwatch

    keep_compiled_programs()
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.monitoring.register_event_listener(lambda event, **_: note(event.rpartition("/")[2]))
    jax.devices()
    wait_for_another_process()
    compiled(eqx.filter_jit(jax.numpy.linalg.eigh), Stopwatch(), np.eye(3, dtype="f4"))


@dataclass(frozen=True)
class Toy:
    action: str = "answer"
    names: tuple[str, ...] = ()
    revision: ClassVar[int] = 1

    def input_files(self):
        if self.action != "read":
            return []
        if not Path("weights").exists():
            raise UnavailableError("the weights are missing")
        return [Path("weights")]

    def __call__(self, table, knowledge, rng):
        self.input_files()
        note(f"job {os.getpid()} {self.action} {table.values[0, 0]}")
        calls = Path("journal").read_text().count("job")
        if self.action == "hang" or calls == int(os.environ.get("TOY_HANGS_AT", 0)):
            time.sleep(600)
        if self.action == "raise":
            raise RuntimeError("told to")
        if self.action == "exit":
            raise SystemExit(3)
        if self.action == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.action == "compile":
            compile_a_program()
        if self.action == "look":
            note(f"sees {os.environ.get('CUDA_VISIBLE_DEVICES')} {os.environ.get('TOY')}")
        if self.action == "signal":
            os.kill(os.getpid(), signal.SIGTERM)
            os.kill(os.getpid(), signal.SIGUSR2)
        if self.action == "share":
            shared("toy", {"size": 2}, table.values, lambda: note("stage") or np.ones(2))
        scores = rng.random((table.d, table.d)) * (1 - np.eye(table.d))
        return Discovery(
            scores * (np.nan if self.action == "spoil" else 1),
            np.triu(scores > 0.5),
            stages={"seed": scores.round()},
            traces={"score": np.arange(2000.0).reshape(2, 1000), "loss": np.linspace(1, 0, 11)},
            diagnostics={"spread": np.inf},
            confounded=(scores + scores.T) / 2,
            generated=np.full((300, table.d), 0.5),
            chosen_by="link",
            searched=np.stack([np.triu(scores > level) for level in (0.2, 0.8)]),
        )


class Twin(Toy):
    """Another method with the same first stage."""
