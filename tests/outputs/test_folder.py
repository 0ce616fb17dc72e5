import errno
import hashlib
import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tactic.errors import InputError
from tactic.outputs.folder import FolderFormat

FORMAT = FolderFormat("tactic-test", 2)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def write(folder, content):
    FORMAT.write(folder, dict.fromkeys("ab", content), {})


def files(content):
    digests = dict.fromkeys("ab", hashlib.sha256(content).hexdigest())
    record = json.dumps({"format": "tactic-test", "format_version": 2, "files": digests}, indent=2)
    return {"a": content, "b": content, "run.json": f"{record}\n".encode()}


def failing(function, call, error):
    calls = iter(range(100))

    def fail(*arguments):
        if next(calls) == call:
            raise error
        return function(*arguments)

    return fail


def test_an_earlier_result_is_replaced_and_other_files_stay(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    write(tmp_path, b"old")
    write(tmp_path, b"new")
    assert contents(tmp_path) == files(b"new") | {"mine.txt": b"mine"}


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("name", ["a", "run.json"])
def test_a_file_that_we_did_not_write_is_never_replaced(name, earlier, tmp_path):
    if earlier:
        write(tmp_path, b"old")
    (tmp_path / name).write_text("{}")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}, which TACTIC did not write"):
        write(tmp_path, b"new")
    assert contents(tmp_path) == before


def test_a_file_is_not_an_output_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is not a folder"):
        FORMAT.check(tmp_path / "file" / "below", "ab")


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("owner", "name", "call"), [(os, "fsync", 2), *((Path, "rename", call) for call in range(6))]
)
def test_a_failure_at_any_step_leaves_the_earlier_folder_whole(
    owner, name, call, error, tmp_path, monkeypatch
):
    write(tmp_path, b"old")
    monkeypatch.setattr(owner, name, failing(getattr(owner, name), call, error))
    with pytest.raises(InputError if isinstance(error, OSError) else KeyboardInterrupt):
        write(tmp_path, b"new")
    assert contents(tmp_path) == files(b"old")


def test_a_failure_leaves_no_new_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(os.fsync, 1, OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(InputError, match="No space left"):
        write(tmp_path / "out", b"new")
    assert contents(tmp_path) == {}


def test_ctrl_c_between_two_renames_waits_for_the_last(tmp_path, monkeypatch):
    write(tmp_path, b"old")
    rename = Path.rename
    monkeypatch.setattr(Path, "rename", lambda *paths: (rename(*paths), signal.raise_signal(signal.SIGINT)))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, b"new")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert contents(tmp_path) == files(b"new")


def test_a_file_that_only_the_earlier_output_had_goes_unless_it_was_edited(tmp_path):
    write(tmp_path, b"old")
    (tmp_path / "b").write_text("mine")
    FORMAT.write(tmp_path, {"c": "new"}, {})
    assert contents(tmp_path).keys() == {"b", "c", "run.json"}


def test_another_kind_of_output_is_not_replaced(tmp_path):
    write(tmp_path, b"old")
    with pytest.raises(InputError, match="another kind of output"):
        FolderFormat("tactic-other", 2).write(tmp_path, {"a": "new"}, {})
    assert contents(tmp_path) == files(b"old")


def test_runs_that_write_one_folder_at_once_leave_one_whole_output(tmp_path):
    versions = [b"1", b"2", b"3", b"4"]
    with ThreadPoolExecutor(len(versions)) as pool:
        for attempt in range(4):
            folder = tmp_path / str(attempt // 2)
            list(pool.map(write, [folder] * len(versions), versions))
            assert contents(folder) in map(files, versions)


@pytest.mark.parametrize("earlier", [{}, files(b"old")])
def test_the_next_run_undoes_whatever_a_killed_one_left(earlier, tmp_path, monkeypatch):
    folder, killed = tmp_path / "out", []
    if earlier:
        write(folder, b"old")

    def copying(function):
        def step(*arguments):
            function(*arguments)
            killed.append(shutil.copytree(folder, tmp_path / str(len(killed))))

        return step

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", copying(os.fsync))
        patch.setattr(Path, "rename", copying(Path.rename))
        write(folder, b"new")
    for copy in killed:
        FORMAT.check(copy, "ab")
    assert list(map(contents, killed)) == [earlier] * (5 + len(earlier)) + [files(b"new")]
