"""What the reader tells the user."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    """How the table was understood."""
    warnings: list[str] = field(default_factory=list)
    """What was left out, and what may make the graph wrong."""
