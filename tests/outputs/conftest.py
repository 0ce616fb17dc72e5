import numpy as np
import pytest

from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.tables.table import Table

AWKWARD = ("<script>", "=1+1", 'a"b', "p44/42", "$x_1$", "</script><img src=x>", "é;@x &lt; \\")


@pytest.fixture
def findings():
    """Edges 0>1 (0.9), 1>2 (0.7) and 0>3 (0.6); then 3>4 (0.3) and 2>0 (0.2), which would close a cycle."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, len(AWKWARD)))
    values[:, 1] += 2 * values[:, 0]
    values[:, 2] -= values[:, 1]
    values[:, 3] += values[:, 0] ** 2
    scores = np.zeros((len(AWKWARD), len(AWKWARD)))
    scores[[0, 1, 0, 3, 2, 1], [1, 2, 3, 4, 0, 0]] = 0.9, 0.7, 0.6, 0.3, 0.2, 0.1
    discovery = Discovery(
        scores,
        Knowledge.none(len(scores)).choose_dag(scores, 0.5),
        stages={"seed": scores > 0.8},
        traces={"score": rng.normal(size=(3, 50)).cumsum(axis=1), "loss": np.array([1.0, np.nan, 0.5])},
        diagnostics={"acceptance_rate": 0.25, "undefined": np.nan},
        seconds={"seed": 0.5},
        warnings=("<b>from the method</b>",),
        generated=values + rng.normal(size=values.shape),
    )
    run = {"config": {"limit": np.inf}, "versions": {}, "device": "cpu"}
    return Findings.of(Table(values, AWKWARD), discovery, run=run, source="<i>.csv", notes=("Read <it>.",))
