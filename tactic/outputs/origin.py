"""Where an effect or a check came from: the table as it was read, and the discovery behind it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from tactic.outputs.findings import Findings
from tactic.outputs.provenance import as_json_data, provenance


@dataclass(frozen=True)
class Origin:
    """What a page and a record say of the table and the settings."""

    source: str
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    config: Mapping[str, Any]

    @classmethod
    def of(cls, findings: Findings) -> Self:
        """Take it from a discovery."""
        return cls(findings.source, findings.notes, findings.warnings, findings.run.get("config", {}))

    def record(self) -> dict[str, Any]:
        """Return plain data for run.json."""
        table = {"source": self.source, "table_notes": self.notes, "table_warnings": self.warnings}
        return {**table, "config": as_json_data(self.config), **provenance()}
