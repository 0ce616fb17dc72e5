"""The import paths that the first release gave to the authors of plug-ins. New code uses `tactic.parts`."""

import sys
from importlib import import_module

_MOVED = {
    "archives": "tactic.datasets.real.archives",
    "benchmarks": "tactic.datasets.real.benchmarks",
    "instance": "tactic.datasets.instance",
    "mechanisms": "tactic.datasets.simulated.mechanisms",
    "mechanisms.linear": "tactic.datasets.simulated.mechanisms.linear",
    "mechanisms.mechanism": "tactic.datasets.simulated.mechanisms.mechanism",
    "noise": "tactic.datasets.simulated.noise",
    "synthetic": "tactic.datasets.simulated.synthetic",
    "table": "tactic.tables.table",
}

for _old, _new in _MOVED.items():
    sys.modules[f"{__name__}.{_old}"] = globals()[_old] = import_module(_new)
