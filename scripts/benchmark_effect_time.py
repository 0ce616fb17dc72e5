"""Time one effect on 3,000 rows and 60 columns against the discovery before it.

    python scripts/benchmark_effect_time.py

Each question gets a new process, so the effect pays for importing scikit-learn. The discovery's time leaves
out the imports that any table needs. The CPU seconds go to results/effects/time.json.
"""

import json
import logging
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

import tactic
from tactic.datasets.simulated.known_effects import KnownEffects
from tactic.datasets.streams import instance_rng
from tactic.graphs.dag import reachability, topological_order

ROWS, COLUMNS = 3000, 60
STORED = Path(__file__).resolve().parents[1] / "results" / "effects" / "time.json"


def measure(cause_kind: str, ordered: bool) -> dict[str, object]:
    """Ask about the latest cause of this kind that has an effect, so that most columns are adjusted for."""
    instance = KnownEffects("mixed", COLUMNS, ROWS, questions=1)(instance_rng("validation", 0))
    table, paths = instance.table, reachability(instance.truth)
    is_kind = table.binary if cause_kind == "binary" else np.array([len(set(x)) > 99 for x in table.values.T])
    order = topological_order(instance.truth).tolist()
    cause = [column for column in order if is_kind[column] and paths[column].any()][-1]
    names, place = [table.names[column] for column in order], order.index(cause)
    knowledge = {"tiers": [names[:place], [names[place]], names[place + 1 :]]} if ordered else None
    frame = pd.DataFrame(table.values, columns=table.names)
    import_module("tactic.api.discover")
    logging.getLogger("tactic").setLevel(logging.ERROR)
    start = time.process_time()
    result = tactic.discover(frame, knowledge=knowledge)
    discovered = time.process_time()
    result.effect(table.names[cause], table.names[paths[cause].argmax()])
    seconds = {
        "discovery": round(discovered - start, 2),
        "effect": round(time.process_time() - discovered, 2),
    }
    return {"cause": cause_kind, "tiers": ordered, **seconds}


def main() -> None:
    """Measure each kind of question, with and without tiers."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = list(pool.map(measure, ["binary", "binary", "number", "number"], [True, False, True, False]))
    STORED.parent.mkdir(exist_ok=True)
    STORED.write_text(json.dumps(rows, indent=1) + "\n", encoding="utf-8")
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main()
