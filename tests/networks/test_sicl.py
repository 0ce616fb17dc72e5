import itertools
from dataclasses import replace

import equinox as eqx
import jax
import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from tactic.graphs.cpdag import cpdag
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import ErdosRenyi
from tactic.methods.tactic_network import choose_graph
from tactic.networks.checkpoint import load_checkpoint, save_checkpoint
from tactic.networks.losses import collider_loss
from tactic.networks.sicl import network as sicl
from tactic.networks.sicl.network import Sicl
from tactic.progress import Stopwatch
from tactic.training.loop import predict, train
from tactic.training.settings import Training

pytestmark = pytest.mark.usefixtures("unoptimised")
TINY = Sicl(blocks=2, width=16, heads=1, head_size=8, hidden=16, dropout=0.0, pair_width=8, pair_hidden=16)


@pytest.fixture(scope="module")
def network():
    return eqx.filter_jit(TINY.build)(jax.random.key(0))


def logits(network, values):
    return predict(TINY, network, values, Stopwatch())


@pytest.mark.parametrize("pooling", ["max", "mean"])
def test_columns_permute_the_logits_while_rows_and_chunks_do_not_matter(pooling, monkeypatch):
    network = eqx.filter_jit(replace(TINY, pooling=pooling).build)(jax.random.key(0))
    rng = np.random.default_rng(0)
    values, columns = rng.exponential(size=(20, 4)), np.array([2, 0, 3, 1])
    expected = logits(network, values)
    assert expected.std() > 0.01 and (expected == expected.swapaxes(0, 1)).all()
    changed = logits(network, values[rng.permutation(20)][:, columns])
    assert changed == pytest.approx(expected[np.ix_(columns, columns, [0, *columns + 1])], abs=1e-4)

    monkeypatch.setattr(sicl, "PAIR_CELLS", 2000)
    chunked = jax.jit(lambda inputs: network(inputs))(TINY.encode(values[None])[0])
    assert np.asarray(chunked) == pytest.approx(expected, abs=1e-4)


def test_a_checkpoint_comes_back_whole(network, tmp_path):
    save_checkpoint(tmp_path / "sicl.safetensors", TINY, network)
    backbone, loaded = load_checkpoint(tmp_path / "sicl.safetensors")
    assert backbone == TINY and eqx.tree_equal(loaded, network)


def test_the_collider_loss_counts_the_unshielded_triples_alone():
    rng = np.random.default_rng(0)
    graph, guesses = ErdosRenyi(1.5)(7, rng), rng.uniform(0.1, 0.9, (7, 7, 7))
    joined = graph | graph.T
    triples = [
        (i, j, k)
        for i, j, k in itertools.permutations(range(7), 3)
        if joined[i, k] and joined[j, k] and not joined[i, j]
    ]
    expected = log_loss([graph[i, k] and graph[j, k] for i, j, k in triples], [guesses[t] for t in triples])
    assert float(jax.jit(collider_loss)(np.log(guesses / (1 - guesses)), graph)) == pytest.approx(
        expected, rel=1e-4
    )


def test_it_learns_to_tell_a_collider_from_a_chain(network):
    """The ends have one outlier each: upwards in a collider, and downwards in a chain."""
    rng = np.random.default_rng(0)
    data, graphs = rng.normal(size=(120, 20, 4)), np.zeros((120, 4, 4), dtype=bool)
    for index, (values, graph) in enumerate(zip(data, graphs, strict=True)):
        first, middle, last, apart = rng.permutation(4)
        values[:, first], values[:, last] = np.eye(20)[rng.choice(20, 2, replace=False)]
        values[:, apart] = np.arange(20) % 2
        graph[first, middle] = graph[(last, middle) if index % 2 else (middle, last)] = True
        if not index % 2:
            values[:, first] = values[:, last] = -values[:, first]
    settings = Training(steps=300, batch=4, learning_rate=0.02)
    trained, _ = train(TINY, network, TINY.encode(data[20:]), graphs[20:], settings, rng, Stopwatch())
    found = [choose_graph(expit(logits(trained, v)), Knowledge.none(4))[1] for v in data[:20]]
    assert sum((guess == cpdag(graph)).all() for guess, graph in zip(found, graphs, strict=False)) >= 18
