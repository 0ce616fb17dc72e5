"""The published weights are out of the tests' reach, so they use a checkpoint that the real package wrote."""

import json
import os
import pickle
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tactic.errors import InputError, UnavailableError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.pretrained import PretrainedAvici
from tactic.networks.avici.importing import import_avici
from tactic.networks.avici.network import Avici
from tactic.networks.avici.unpickling import read_parameters
from tactic.tables.table import Table

REFERENCE = Path(__file__).parents[1] / "reference"
FORWARD = dict(np.load(REFERENCE / "avici_forward.npz"))
WEIGHTS = "checkpoint_0000001.pkl"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(REFERENCE / "avici_checkpoint", tmp_path / "checkpoint")


def scores(checkpoint):
    table = Table.unnamed(FORWARD["values"])
    return PretrainedAvici(str(checkpoint))(table, Knowledge.none(5), np.random.default_rng(0)).scores


def log_odds(probabilities):
    off_diagonal = probabilities[~np.eye(5, dtype=bool)].astype(float)
    return np.log(off_diagonal / (1 - off_diagonal))


def test_the_forward_pass_matches_the_real_package(folder):
    ours = scores(folder)
    assert log_odds(ours) == pytest.approx(log_odds(FORWARD["probabilities"]), abs=1e-4)
    assert log_odds(ours).std() > 0.01
    assert not ours.diagonal().any()


def test_the_old_layout_loads_too(folder):
    expected = scores(folder)
    settings = json.loads((folder / "kwargs.json").read_text())
    settings["neural_net_kwargs"] = {"model_kwargs": settings["neural_net_kwargs"] | {"retired": 1}}
    (folder / "kwargs.json").write_text(json.dumps(settings))
    content = (folder / WEIGHTS).read_bytes()
    assert b"avici.backbone" in content
    (folder / WEIGHTS).write_bytes(content.replace(b"avici.backbone", b"amortibs.train"))
    assert (scores(folder) == expected).all()


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def model_state(params, protocol):
    """A pickle of ModelState(None, None, None, params)."""
    return b"\x80\x05camortibs.modules\nModelState\n(NNN" + pickle.dumps(params, protocol)[2:-1] + b"t\x81."


@pytest.mark.parametrize("protocol", [3, 5])
def test_arrays_of_either_order_are_read(tmp_path, protocol):
    array = np.arange(6.0).reshape(2, 3)
    (path := tmp_path / WEIGHTS).write_bytes(model_state({"m": {"c": array, "f": array.T}}, protocol))
    assert {name: stored.tolist() for name, stored in read_parameters(path).items()} == {
        "m/c": array.tolist(),
        "m/f": array.T.tolist(),
    }


def test_a_pickle_cannot_run_code(folder, tmp_path):
    (folder / WEIGHTS).write_bytes(pickle.dumps(Call(os.mkdir, str(tmp_path / "ran"))))
    with pytest.raises(InputError, match="mkdir, which is neither an array nor a container"):
        scores(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (WEIGHTS, b"", "not an AVICI checkpoint"),
        (WEIGHTS, model_state({"m": {"w": np.array([None])}}, 3), "has the type .O"),
        ("kwargs.json", b"[", "does not describe"),
        ("kwargs.json", b'{"neural_net_kwargs": {"layers": 1}}', "arrays, not"),
        ("kwargs.json", b'{"neural_net_kwargs": {"layers": 2}}', "misshapen"),
    ],
    ids=["empty", "objects", "not-json", "depth", "width"],
)
def test_a_damaged_checkpoint_is_refused(folder, name, content, message):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        import_avici(str(folder), Avici())


def test_scm_v0_comes_from_the_hub(folder, monkeypatch):
    files = {"kwargs.json": folder / "kwargs.json", "checkpoint_0300000.pkl": folder / WEIGHTS}
    hub = {("larslorch/avici", "scm-v0", name): str(path) for name, path in files.items()}
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda repo, name, subfolder: hub[repo, subfolder, name]
    )
    assert (scores("scm-v0") == scores(folder)).all()
    monkeypatch.delattr("huggingface_hub.hf_hub_download")
    assert PretrainedAvici().input_files() == []


def test_a_refused_download_is_not_blamed_on_the_connection(monkeypatch):
    def refuse(*arguments, **options):
        refusal = OSError("403 Forbidden")
        refusal.response = SimpleNamespace(status_code=403)
        raise FileNotFoundError("Please check your connection") from refusal

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(UnavailableError, match=r"refused .* \(HTTP 403\)") as caught:
        scores("scm-v0")
    assert "connection" not in str(caught.value)


def test_without_weights_the_method_is_unavailable(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("403 Forbidden")

    with pytest.raises(UnavailableError, match="not a folder with"):
        scores(tmp_path)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(UnavailableError, match="403 Forbidden"):
        scores("scm-v0")
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(UnavailableError, match="`hub` extra"):
        scores("scm-v0")
