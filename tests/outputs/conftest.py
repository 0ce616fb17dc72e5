import numpy as np
import pytest

from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.tables.table import Environments, Table, Time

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


@pytest.fixture
def survey():
    """Categories, a grade, gaps and environments, chosen by link.

    region>income is clear (0.95 and 0.03), income>job is not (0.42 and 0.4), grade>income is weak (0.28 and
    0.02), and grade and mood have a hidden cause.
    """
    rng, n = np.random.default_rng(0), 400
    region, grade, arm = rng.integers(3, size=(3, n))
    income = 4.0 * (region == 1) + grade + rng.normal(size=n)
    job = np.digitize(income + rng.normal(size=n), [1, 3])
    values = np.column_stack([region, grade, income, job, rng.normal(size=n)])
    values[rng.random(values.shape) < 0.1] = np.nan
    targets = np.zeros((3, 5), dtype=bool)
    targets[1, 4] = True
    table = Table(
        values,
        ("region", "grade", "income", "job", "mood"),
        ("unordered", "ordered", "continuous", "unordered", "continuous"),
        {
            "region": ("=1+1", "<img src=x>", 'é;"&'),
            "grade": ("low", "mid", "top"),
            "job": ("</p>", "b", "c"),
        },
        Environments(arm, ("control", "<b>drug</b>", "diet"), targets),
    )
    scores, confounded = np.zeros((2, 5, 5))
    scores[[0, 2, 2, 3, 1, 2], [2, 0, 3, 2, 2, 1]] = 0.95, 0.03, 0.42, 0.4, 0.28, 0.02
    confounded[[1, 4, 2, 3], [4, 1, 3, 2]] = 0.8, 0.8, 0.25, 0.25
    graph = Knowledge.none(5).choose_links(scores, 0.5)
    return Findings.of(
        table, Discovery(scores, graph, confounded=confounded, chosen_by="link", generated=values[::-1])
    )


@pytest.fixture(scope="session")
def wide():
    """320 columns, of which each causes the next, and x0 causes every tenth."""
    scores = 0.9 * np.eye(320, k=1)
    scores[0, 10::10] = 0.612345
    table = Table.unnamed(np.random.default_rng(0).normal(size=(12, 320)))
    return Findings.of(table, Discovery(scores, scores > 0.5, chosen_by="link"))


@pytest.fixture
def shop():
    """revenue>profit is assumed, knowledge fixes ads>revenue, and the data show cost>profit."""
    ads, cost, noise = np.random.default_rng(0).normal(size=(3, 200))
    values = np.column_stack([ads, ads + noise, cost, ads + noise - cost])
    scores, (assumed, forbidden) = np.zeros((4, 4)), np.zeros((2, 4, 4), dtype=bool)
    scores[[1, 0, 2], [3, 1, 3]] = 1.0, 0.9, 0.8
    assumed[[1, 0], [3, 1]] = forbidden[1, 0] = True
    return Findings.of(
        Table(values, ("ads", "revenue", "cost", "profit")),
        Discovery(scores, scores > 0.5, chosen_by="link"),
        Knowledge(np.zeros_like(forbidden), forbidden),
        assumed=assumed,
    )


@pytest.fixture
def pond():
    """A weekly series of two ponds, chosen by link.

    algae>snails has lag 2, and snails>algae lag 1. Their link has 0.95 and their feedback 0.55, and alone the
    direction would be unsure. rain>algae has lag 0, and snails>oxygen>rain closes a longer cycle.
    """
    values = np.random.default_rng(0).normal(size=(600, 4))
    rain, algae, snails, oxygen = values.T
    for now in range(4, 600):
        rain[now] += 0.3 * oxygen[now - 4]
        algae[now] += 0.5 * algae[now - 1] + rain[now] - 0.4 * snails[now - 1]
        snails[now] += 0.5 * algae[now - 2]
        oxygen[now] -= 0.7 * snails[now - 3]
    time, subjects = Time(np.arange(600.0) % 300, 7, "day"), np.arange(600) // 300
    values += 3 * subjects[:, None]
    table = Table(values, ("rain", "algae", "snails", "oxygen"), time=time, subjects=subjects)

    (scores, feedback), lags, strengths = np.zeros((2, 4, 4)), np.zeros((4, 4), int), np.zeros((4, 4, 6))
    edges = [0, 1, 2, 2, 3], [1, 2, 1, 3, 0]
    scores[edges], lags[edges] = (0.99, 0.755, 0.745, 0.9, 0.8), (0, 2, 1, 3, 4)
    feedback[[1, 2], [2, 1]] = 0.55
    strengths[(*edges, lags[edges])] = 0.7, 0.5, -0.4, -0.6, 0.3
    delays = Delays(lags, feedback, strengths + 0.03 * np.random.default_rng(0).normal(size=strengths.shape))
    return Findings.of(
        table, Discovery(scores, delays.cutoffs(scores) > 0.5, chosen_by="link", delays=delays)
    )


@pytest.fixture
def exams():
    """A factor drives the first four columns, and maths causes the fifth. The last two are confounded."""
    ability, home, *noise = np.random.default_rng(0).normal(size=(9, 400))
    values = np.column_stack(noise) + np.column_stack([ability] * 4 + [ability + noise[0], home, home])
    names = ("maths", "music", "=art", "hidden factor 1", "physics", "sleep", "mood")
    scores, confounded = np.zeros((2, 7, 7))
    scores[0, 4] = 0.9
    confounded[[5, 6, 0, 1], [6, 5, 1, 0]] = 0.8
    factors = np.array([[0.7, 0.9, 0.8, 0.6, 0.5, 0, 0], [0, 0, 0, 0, 0, 0.9, 0.4]])
    discovery = Discovery(scores, scores > 0.5, chosen_by="link", confounded=confounded, factors=factors)
    return Findings.of(Table(values, names), discovery)
