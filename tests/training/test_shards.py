import joblib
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


def test_examples_are_read_across_shards_and_workers_make_the_same_ones(tmp_path):
    def first_value(instance, rng):
        return instance.table.values[0, :1]

    shards = [Shard(Simulator(3, 20, field="paper"), count, seed) for seed, count in enumerate((3, 1, 2))]
    apart = [make_examples(tmp_path / "apart", [shard], first_value)[3] for shard in shards]
    inputs, graphs = (
        np.concatenate(parts) for parts in zip(*(e.read([0], len(e)) for e in apart), strict=True)
    )
    with joblib.parallel_config(n_jobs=2):
        together = make_examples(tmp_path / "together", shards, first_value)[3]

    read, expected = together.read([2, 5], 8), np.append(np.arange(2, 10), np.arange(5, 13)) % 6
    assert len(np.unique(inputs)) == len(together) == 6
    assert np.array_equal(read[0], inputs[expected]) and np.array_equal(read[1], graphs[expected])
