import equinox as eqx
import jax
import pytest

from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.errors import InputError
from tactic.networks import checkpoint
from tactic.networks.checkpoint import load_checkpoint, save_arrays, save_checkpoint
from tactic.networks.pair.backbone import Pair
from tactic.training import pretraining
from tactic.training.settings import Training
from tactic.training.shards import Shard, encoder_of, make_examples

SMALL = Pair(width=4, depth=1)


@pytest.fixture(scope="module")
def network():
    return SMALL.build(jax.random.key(0))


def test_a_checkpoint_comes_back_whole(tmp_path, network):
    save_checkpoint(tmp_path / "net", SMALL, network)
    assert eqx.tree_equal(load_checkpoint(tmp_path / "net"), (SMALL, network))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"format_version": checkpoint.FORMAT_VERSION + 1}, "upgrade TACTIC"),
        ({"backbone": "system", "settings": {}}, "no backbone"),
        ({"backbone": "Pair", "settings": {"width": 8, "depth": 1}}, "does not fit"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_is_refused(tmp_path, network, header, message):
    save_arrays(tmp_path / "net", network, header)
    with pytest.raises(InputError, match=message):
        load_checkpoint(tmp_path / "net")


def test_a_missing_or_foreign_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no checkpoint"):
        load_checkpoint(tmp_path / "net")
    (tmp_path / "net").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="not a TACTIC checkpoint"):
        load_checkpoint(tmp_path / "net")


def test_interrupted_pretraining_resumes_to_the_same_network(tmp_path, monkeypatch):
    examples = make_examples(tmp_path, [Shard(Simulator(3, 30, field="paper"), 8, 0)], encoder_of(SMALL))
    scans, take_steps = [], pretraining.take_steps

    def run(name):
        return pretraining.pretrain(SMALL, examples, Training(40, 1, 0.003), 0, tmp_path / name)

    def interrupted_once(*arguments):
        scans.append(1)
        if len(scans) == 3:
            raise KeyboardInterrupt
        return take_steps(*arguments)

    unbroken = run("unbroken")
    monkeypatch.setattr(pretraining, "SCANS_BETWEEN_SAVES", 1)
    monkeypatch.setattr(pretraining, "take_steps", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    assert eqx.tree_equal(run("broken"), unbroken)
    assert len(scans) == 5
