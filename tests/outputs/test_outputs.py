import json
import pickle
import subprocess
import sys
from dataclasses import asdict, replace
from xml.etree import ElementTree

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.outputs.arrows import ASSUMED, CLEAR, KNOWN
from tactic.outputs.result_folder import FORMAT, check_output_folder, read_outputs, write_outputs


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_a_reloaded_result_writes_the_same_files(findings, tmp_path):
    findings = replace(findings, truth=findings.graph, replicates=findings.cutoffs[None]).with_threshold(0.25)
    write_outputs(findings, tmp_path / "deep" / "first")
    write_outputs(read_outputs(tmp_path / "deep" / "first"), tmp_path / "second")
    assert contents(tmp_path / "deep" / "first") == contents(tmp_path / "second")
    record = json.loads((tmp_path / "second" / "run.json").read_bytes())
    assert (record["metrics"]["shd"], record["seconds"], record["device"]) == (1, {"seed": 0.5}, "cpu")
    assert set(record["stage_metrics"]) == {"seed"}


def test_levels_gaps_environments_and_hidden_causes_are_saved(survey, tmp_path):
    write_outputs(survey, tmp_path / "first")
    loaded = read_outputs(tmp_path / "first")
    write_outputs(loaded, tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    np.testing.assert_equal(asdict(loaded.sample), asdict(survey.sample))
    np.testing.assert_equal(loaded.discovery.confounded, survey.discovery.confounded)
    assert loaded.with_threshold(0.8).graph[2, 3]
    assert json.loads((tmp_path / "first" / "run.json").read_bytes())["format_version"] == 4


def test_assumed_arrows_are_saved_and_the_picture_comes_in_three_formats(shop, tmp_path):
    write_outputs(shop, tmp_path)
    assert [edge.basis for edge in read_outputs(tmp_path).edges] == ["assumed", "knowledge", "data"]
    pdf = (tmp_path / "graph.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf and pdf.count(b"/FontFile2") == 1
    texts = {text.text for text in ElementTree.parse(tmp_path / "graph.svg").iterfind(".//{*}text")}
    assert {*shop.names, ASSUMED.words, KNOWN.words, CLEAR.words} <= texts


def test_unexplained_dependences_are_saved_with_the_pairs_that_are_not_checked(findings, tmp_path):
    unchecked, tiers = np.zeros_like(findings.graph), np.array([1, 2, *[np.nan] * 5])
    unchecked[0, [2, 3]] = True
    knowledge = replace(findings.knowledge, tiers=tiers)
    write_outputs(replace(findings, unchecked=unchecked, knowledge=knowledge).with_threshold(0.8), tmp_path)
    first = json.loads((tmp_path / "run.json").read_bytes())["unexplained"][0]
    assert (first["a"], first["b"], first["given"]) == ("=1+1", 'a"b', ["<script>"])
    assert first["p_value"] < 1e-6
    loaded = read_outputs(tmp_path)
    assert loaded.unexplained[0].strength == pytest.approx(first["strength"], abs=1e-4)
    assert (0, 3) not in [(found.a, found.b) for found in loaded.unexplained]
    np.testing.assert_equal(loaded.knowledge.tiers, tiers)


def test_writing_imports_no_slow_library(survey, tmp_path):
    (tmp_path / "findings.pickle").write_bytes(pickle.dumps(survey))
    script = """
import pathlib, pickle, sys
from tactic.outputs.result_folder import write_outputs
folder = pathlib.Path(sys.argv[1])
write_outputs(pickle.loads((folder / "findings.pickle").read_bytes()), folder / "out")
print(*sys.modules)
"""
    modules = set(subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split())
    assert "matplotlib.figure" in modules
    assert not modules & {"scipy.stats", "sklearn", "matplotlib.pyplot", "jax", "numba"}


def test_a_damaged_or_newer_result_is_refused(findings, tmp_path):
    with pytest.raises(InputError, match="not a saved result"):
        read_outputs(tmp_path)
    write_outputs(findings, tmp_path)
    (tmp_path / "result.npz").write_bytes(b"")
    with pytest.raises(InputError, match=r"damaged: result\.npz has changed"):
        read_outputs(tmp_path)
    (tmp_path / "run.json").write_text(
        json.dumps({"format": FORMAT.name, "format_version": FORMAT.version + 1})
    )
    for use in (read_outputs, check_output_folder):
        with pytest.raises(InputError, match="upgrade"):
            use(tmp_path)
