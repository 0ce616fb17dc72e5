import errno
import json
import os
import pickle
import signal
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from tactic.errors import InputError
from tactic.outputs.folder import FORMAT, VERSION, fingerprint, replace_files
from tactic.outputs.result_folder import check_output_folder, read_outputs, write_outputs


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def files(content):
    record = {"format": FORMAT, "format_version": VERSION, "files": dict.fromkeys("ab", fingerprint(content))}
    return {"a": content, "b": content, "run.json": json.dumps(record).encode()}


def failing(function, call, error):
    calls = iter(range(100))

    def fail(*arguments):
        if next(calls) == call:
            raise error
        return function(*arguments)

    return fail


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
    assert json.loads((tmp_path / "first" / "run.json").read_bytes())["format_version"] == 2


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
    assert not modules & {"scipy", "sklearn", "networkx", "matplotlib.pyplot", "jax", "numba"}


def test_a_damaged_or_newer_result_is_refused(findings, tmp_path):
    with pytest.raises(InputError, match="not a saved result"):
        read_outputs(tmp_path)
    write_outputs(findings, tmp_path)
    (tmp_path / "result.npz").write_bytes(b"")
    with pytest.raises(InputError, match=r"damaged: result\.npz has changed"):
        read_outputs(tmp_path)
    (tmp_path / "run.json").write_text(json.dumps({"format": FORMAT, "format_version": VERSION + 1}))
    for use in (read_outputs, check_output_folder):
        with pytest.raises(InputError, match="upgrade"):
            use(tmp_path)


def test_an_earlier_result_is_replaced_and_other_files_stay(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    replace_files(tmp_path, files(b"old"))
    replace_files(tmp_path, files(b"new"))
    assert contents(tmp_path) == files(b"new") | {"mine.txt": b"mine"}


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("name", ["a", "run.json"])
def test_a_file_that_we_did_not_write_is_never_replaced(name, earlier, tmp_path):
    if earlier:
        replace_files(tmp_path, files(b"old"))
    (tmp_path / name).write_text("{}")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}, which TACTIC did not write"):
        replace_files(tmp_path, files(b"new"))
    assert contents(tmp_path) == before


def test_a_file_is_not_an_output_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is not a folder"):
        check_output_folder(tmp_path / "file" / "below")


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("owner", "name", "call"), [(os, "fsync", 2), *((Path, "rename", call) for call in range(6))]
)
def test_a_failure_at_any_step_leaves_the_earlier_folder_whole(
    owner, name, call, error, tmp_path, monkeypatch
):
    replace_files(tmp_path, files(b"old"))
    monkeypatch.setattr(owner, name, failing(getattr(owner, name), call, error))
    with pytest.raises(InputError if isinstance(error, OSError) else KeyboardInterrupt):
        replace_files(tmp_path, files(b"new"))
    assert contents(tmp_path) == files(b"old")


def test_a_failure_leaves_no_new_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(os.fsync, 1, OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(InputError, match="No space left"):
        replace_files(tmp_path / "out", files(b"new"))
    assert contents(tmp_path) == {}


def test_ctrl_c_between_two_renames_waits_for_the_last(tmp_path, monkeypatch):
    replace_files(tmp_path, files(b"old"))
    rename = Path.rename
    monkeypatch.setattr(Path, "rename", lambda *paths: (rename(*paths), signal.raise_signal(signal.SIGINT)))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            replace_files(tmp_path, files(b"new"))
    finally:
        signal.signal(signal.SIGINT, previous)
    assert contents(tmp_path) == files(b"new")
