import numpy as np

from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.training.shards import Shard, make_examples


def test_a_folder_never_answers_with_the_shards_of_another_source(tmp_path):
    made = []

    def encode(instance, rng):
        made.append(instance.table.d)
        return np.zeros((instance.table.d, instance.table.d, 1))

    sizes = [list(make_examples(tmp_path, [Shard(Simulator(d, 20), 2, 0)], encode)) for d in (3, 5, 3)]
    assert sizes == [[3], [5], [3]]
    assert made == [3, 3, 5, 5]
