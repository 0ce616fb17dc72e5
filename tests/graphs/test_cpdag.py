from itertools import permutations

import numpy as np
import pytest

from tactic.graphs.cpdag import cpdag, skeleton
from tactic.graphs.random import ErdosRenyi


def v_structures(dag):
    apart = ~skeleton(dag) & ~np.eye(len(dag), dtype=bool)
    return dag[:, None, :] & dag[None, :, :] & apart[:, :, None]


@pytest.mark.parametrize("density", [0.8, 1.2, 1.6])
def test_cpdag_is_the_union_of_all_equivalent_dags(density):
    rng = np.random.default_rng(0)
    orders = [np.less.outer(order, order) for order in permutations(range(5))]
    for _ in range(40):
        dag = ErdosRenyi(density)(5, rng)
        candidates = [skeleton(dag) & order for order in orders]
        equivalent = [other for other in candidates if (v_structures(other) == v_structures(dag)).all()]
        assert (cpdag(dag) == np.any(equivalent, axis=0)).all()
