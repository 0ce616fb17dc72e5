"""One method on one instance, fully resolved: a worker needs no YAML file to run it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tactic.datasets.checks import checked_instance
from tactic.datasets.instance import Instance
from tactic.datasets.streams import instance_rng
from tactic.harness.identity import Identity, digest
from tactic.harness.parts import build, parts_in


@dataclass(frozen=True)
class Tracking:
    """These settings say where the job's W&B run goes."""

    study: str
    mode: Literal["offline", "online", "disabled"]
    project: str
    entity: str | None


@dataclass(frozen=True, eq=False)
class Job:
    """A job holds the settings of a method and a data source, as plain data, and how to run them."""

    method: dict[str, Any]
    data: dict[str, Any]
    seed: int
    split: str
    method_identity: Identity
    data_identity: Identity
    choices: dict[str, str]
    """The option chosen in each config group that the job uses."""
    swept: tuple[str, ...]
    """The overrides that tell this job from the others of its sweep."""
    store: Path
    timeout: float | None
    tracking: Tracking
    rerun: str | None = None
    """With `rerun=true`, a name for the sweep: only what was stored under this name counts."""
    details: bool = False
    environment: dict[str, str] = field(default_factory=dict)
    """Variables for the job's process, from `hydra.job.env_set`."""
    commits: dict[str, str] = field(default_factory=dict)

    @property
    def identities(self) -> dict[str, Identity]:
        """Return the identities of the method and the data source, by those names."""
        return {"method": self.method_identity, "data": self.data_identity}

    @property
    def key(self) -> str:
        """Return the name of the job's result in the store."""
        return digest([self.settings_key, self.method_identity.files_digest, self.data_identity.files_digest])

    @property
    def settings_key(self) -> str:
        """Return the name of the job's failure. It leaves out the files, whose absence may be the cause."""
        method, data = self.method_identity.settings_digest, self.data_identity.settings_digest
        return digest([method, data, self.seed, self.split])

    @property
    def settings(self) -> dict[str, Any]:
        """Return the settings as a record shows them."""
        method, data = self.method_identity.shown, self.data_identity.shown
        return {"method": method, "data": data, "seed": self.seed, "split": self.split}

    @property
    def uses_jax(self) -> bool:
        """Tell whether the method runs a network in JAX, and so on a GPU if there is one."""
        stages = (part.get("until", "adaptation") for part in parts_in(self.method))
        return "backbone" in self.choices and all(stage == "adaptation" for stage in stages)

    @property
    def label(self) -> str:
        """Name the job for the user, by the overrides that tell it from the others."""
        usual = (
            f"method={self.choices.get('method')}",
            f"data={self.choices.get('data')}",
            f"seed={self.seed}",
        )
        return " ".join(self.swept or usual)

    def part(self, key: Literal["method", "data"]) -> Any:
        """Build the method or the data source, from the plug-ins' code as it was when the job was planned."""
        for code in self.identities[key].code.values():
            code.install()
        return build(getattr(self, key), key)

    def instance(self) -> Instance:
        """Simulate or read the job's table, with its true graph."""
        return checked_instance(self.part("data"), instance_rng(self.split, self.seed))
