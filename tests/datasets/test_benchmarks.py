import hashlib
import io
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from tactic.datasets.real.archives import Archive
from tactic.datasets.real.benchmarks import ExpertNetwork, Sachs, SynTReN
from tactic.datasets.simulated.mechanisms.chebyshev import Chebyshev
from tactic.datasets.simulated.noise import Gaussian
from tactic.errors import UnavailableError
from tactic.graphs.dag import is_dag

needs_archives = pytest.mark.skipif(
    not os.environ.get("TACTIC_DATA_DIR"), reason="TACTIC_DATA_DIR is not set"
)


def zipped(values):
    array, archive = io.BytesIO(), io.BytesIO()
    np.save(array, values)
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("set/data.npy", array.getvalue())
    return archive.getvalue()


CONTENT = zipped(np.arange(3))
DIGEST = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves its `files` on loopback, and lists the paths that were `asked` for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            running.asked.append(self.path)
            self.send_response(200 if self.path in running.files else 404)
            self.end_headers()
            self.wfile.write(running.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    monkeypatch.delenv("TACTIC_DATA_DIR", raising=False)
    monkeypatch.setenv("TACTIC_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.asked = {"/set.zip": CONTENT}, []
        running.archive = Archive(f"http://127.0.0.1:{running.server_port}/set.zip", DIGEST)
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def test_an_archive_is_downloaded_once_and_again_if_the_copy_is_damaged(server):
    for _ in range(2):
        assert server.archive.arrays("set/data.npy")[0].tolist() == [0, 1, 2]
    assert len(server.asked) == 1
    server.archive.fetch().write_bytes(b"damaged")
    assert server.archive.fetch().read_bytes() == CONTENT


@pytest.mark.parametrize(("files", "cause"), [({"/set.zip": CONTENT[:-9]}, "checksum"), ({}, "HTTPError")])
def test_a_bad_download_is_explained_and_not_kept(server, tmp_path, files, cause):
    server.files = files
    with pytest.raises(UnavailableError, match=f"{cause}.*TACTIC_DATA_DIR"):
        server.archive.fetch()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_supplied_folder_is_checked_and_nothing_is_downloaded(server, monkeypatch, tmp_path):
    monkeypatch.setenv("TACTIC_DATA_DIR", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"cannot read set\.zip"):
        server.archive.fetch()
    (tmp_path / "set.zip").write_bytes(b"other")
    with pytest.raises(UnavailableError, match="checksum"):
        server.archive.fetch()
    (tmp_path / "set.zip").write_bytes(CONTENT)
    assert server.archive.fetch() == tmp_path / "set.zip"
    assert not server.asked


@needs_archives
@pytest.mark.parametrize("edges", [17, 19])
def test_sachs(edges):
    instance = Sachs(edges)(np.random.default_rng(0))
    column = instance.table.names.index
    assert instance.table.values.shape == (853, 11)
    assert instance.truth.sum() == edges and is_dag(instance.truth)
    assert instance.truth[column("Raf"), column("Mek")] and instance.truth[column("PKC"), column("Jnk")]


@needs_archives
def test_only_the_default_syntren_set_has_the_papers_twenty_edges():
    instances = {number: SynTReN(number)(np.random.default_rng(0)) for number in range(1, 11)}
    assert [number for number, instance in instances.items() if instance.truth.sum() == 20] == [
        SynTReN().number
    ]
    for instance in instances.values():
        assert instance.table.values.shape == (500, 20) and instance.table.values.std(axis=0).all()
        assert is_dag(instance.truth)


@pytest.mark.parametrize(
    ("name", "d", "edges", "cause", "effect"),
    [
        ("asia", 8, 8, "smoke", "lung"),
        ("cancer", 5, 4, "Cancer", "Xray"),
        ("earthquake", 5, 4, "Burglary", "Alarm"),
        ("survey", 6, 6, "O", "T"),
    ],
)
def test_expert_networks_keep_their_structure_under_shuffled_columns(name, d, edges, cause, effect):
    instances = [
        ExpertNetwork(name, Chebyshev(), Gaussian())(np.random.default_rng(seed)) for seed in range(3)
    ]
    assert len({instance.table.names for instance in instances}) > 1
    for instance in instances:
        assert (instance.table.d, instance.truth.sum()) == (d, edges)
        assert instance.truth[instance.table.names.index(cause), instance.table.names.index(effect)]
