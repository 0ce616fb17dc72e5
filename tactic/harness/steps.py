"""The revisions of the steps of a job that belong to no part, and so are not in its key.

A record lists the steps that its job took. Once the revision of one has been raised, the record is outdated,
and its job runs again under the same key.
"""

from typing import Any

from tactic.datasets.instance import Instance
from tactic.methods.discovery import handled_by

STEP_REVISIONS = {
    "categories": 1,  # Putting levels in an order, for a method that cannot use categories.
    "effects": 1,  # Estimating an instance's known effects from the method's scores.
    "missing": 2,  # Dropping or filling incomplete rows, for a method that cannot use them.
    "subjects": 1,  # Reading a table's subjects, and pooling them for a method that cannot use them.
}
"""Raise a step's number whenever its output changes."""


def steps_taken(method: object, instance: Instance) -> dict[str, int]:
    """Return the revision of each step that a job of `method` on `instance` takes."""
    table, handled = instance.table, handled_by(method)
    is_taken = {
        "categories": table.unordered.any() and "categories" not in handled,
        "effects": bool(instance.effects),
        "missing": table.missing.any() and "missing" not in handled,
        "subjects": table.subjects is not None,
    }
    return {name: revision for name, revision in STEP_REVISIONS.items() if is_taken[name]}


def steps_before_format_4(fields: dict[str, Any]) -> dict[str, int]:
    """Work out the steps of a record that does not list them, from the traces that they left in it."""
    warnings, steps = " ".join(fields.get("warnings", ())), {}
    if "This method cannot use categories" in warnings:
        steps["categories"] = 1
    if "effect_error" in fields.get("metrics", ()):
        steps["effects"] = 1
    if "This method cannot use missing cells" in warnings:
        steps["missing"] = 1 if "filled from similar rows" in warnings else 2
    if "subject" in fields.get("names", ()):
        steps["subjects"] = 0  # A case's column of that name was read as a variable.
    return steps
