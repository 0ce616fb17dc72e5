"""One method on one instance, fully resolved: a worker needs no YAML file to run it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tactic.datasets.instance import Instance
from tactic.datasets.streams import instance_rng
from tactic.harness.identity import Identity, digest
from tactic.harness.parts import build


@dataclass(frozen=True)
class Tracking:
    """Where the job's W&B run goes."""

    study: str
    mode: Literal["offline", "online", "disabled"]
    project: str
    entity: str | None


@dataclass(frozen=True, eq=False)
class Job:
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

    @property
    def key(self) -> str:
        """The name of the job's result."""
        return digest([self.settings_key, self.method_identity.files_digest, self.data_identity.files_digest])

    @property
    def settings_key(self) -> str:
        """The name of the job's failure, whose cause may be that its files are not there to be read."""
        method, data = self.method_identity.settings_digest, self.data_identity.settings_digest
        return digest([method, data, self.seed, self.split])

    @property
    def settings(self) -> dict[str, Any]:
        """As a record shows them."""
        method, data = self.method_identity.shown, self.data_identity.shown
        return {"method": method, "data": data, "seed": self.seed, "split": self.split}

    @property
    def label(self) -> str:
        usual = (
            f"method={self.choices.get('method')}",
            f"data={self.choices.get('data')}",
            f"seed={self.seed}",
        )
        return " ".join(self.swept or usual)

    def instance(self) -> Instance:
        return build(self.data, "data")(instance_rng(self.split, self.seed))
