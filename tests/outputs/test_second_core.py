import pickle
import subprocess
import sys

import pytest

from tactic.outputs.result_folder import write_outputs

FORKS = """
import os, pytest
from tactic.outputs.second_core import on_second_core

with on_second_core(os.getpid) as answer:
    assert answer() != os.getpid()

with on_second_core(lambda: 1 / 0) as answer, pytest.raises(ZeroDivisionError):
    answer()

parent = os.getpid()
with on_second_core(lambda: os.getpid() == parent or os._exit(1)) as answer:
    assert answer()

with pytest.raises(KeyboardInterrupt), on_second_core(lambda: os.read(os.pipe()[0], 1)):
    raise KeyboardInterrupt
with pytest.raises(ChildProcessError):
    os.wait()
"""
WRITES = """
import pathlib, pickle, sys
from tactic.outputs.result_folder import write_outputs
folder = pathlib.Path(sys.argv[1])
write_outputs(pickle.loads((folder / "findings.pickle").read_bytes()), folder / "forked", may_fork=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fork_that_fails_loses_nothing_and_none_is_left_behind():
    assert subprocess.run([sys.executable, "-c", FORKS], capture_output=True, check=True).stderr == b""


def test_two_cores_write_the_same_files_as_one(pond, tmp_path):
    (tmp_path / "findings.pickle").write_bytes(pickle.dumps(pond))
    subprocess.run([sys.executable, "-c", WRITES, tmp_path], check=True)
    write_outputs(pond, tmp_path / "alone")
    assert (tmp_path / "forked" / "run.json").read_text() == (tmp_path / "alone" / "run.json").read_text()
