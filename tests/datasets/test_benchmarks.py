import hashlib
import io
import os
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from tactic.datasets.real import sachs_conditions, tuebingen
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


def test_a_tuebingen_pair_is_downloaded_checked_and_shuffled(server, monkeypatch, tmp_path):
    """The first pair has three columns and is passed over. The second has its cause last."""
    files = {"pairmeta.txt": b"0001 1 2 3 3 0\n0002 2 2 1 1 0.25\n", "pair0002.txt": b"10 1\n20 2\n30 4\n"}
    server.files = {f"/{name}": content for name, content in files.items()}
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    (tmp_path / "sums").write_text(sums)
    monkeypatch.setattr(tuebingen, "CHECKSUMS", tmp_path / "sums")
    monkeypatch.setattr(tuebingen, "SOURCE", f"http://127.0.0.1:{server.server_port}/")
    instances = [tuebingen.Tuebingen(1)(np.random.default_rng(seed)) for seed in range(8)]
    causes = [instance.truth.any(axis=1).argmax() for instance in instances]
    assert set(causes) == {0, 1} and len(server.asked) == 2
    for instance, cause in zip(instances, causes, strict=True):
        assert instance.table.values[:, cause].tolist() == [1, 2, 4] and instance.weight == 0.25
    shuffled = [tuebingen.Tuebingen(1, shuffle_rows=True)(np.random.default_rng(seed)) for seed in range(8)]
    orders = {tuple(instance.table.values.sum(axis=1)) for instance in shuffled}
    assert len(orders) > 1 and all(sorted(order) == [11, 22, 34] for order in orders)


def test_sachs_conditions_are_downloaded_and_told_from_the_reagents(server, monkeypatch):
    names = ["raf", "mek", "plc", "pip2", "pip3", "erk", "akt", "pka", "pkc", "p38", "jnk"]
    rows = [[*names, "cd3_cd28", "u0126"], [*range(11), 1, 0], [*range(1, 12), 1, 1]]
    content = server.files["/set.zip"] = "\n".join("\t".join(map(str, row)) for row in rows).encode()
    served = replace(server.archive, sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(sachs_conditions, "FILE", served)
    instance = sachs_conditions.SachsConditions()(np.random.default_rng(0))
    table, column = instance.table, instance.table.names.index
    assert table.environments.labels == ("cd3_cd28", "cd3_cd28+u0126")
    assert np.argwhere(table.acted_on).tolist() == [[1, column("mek")]]
    assert table.values[:, column("mek")].tolist() == [1, 2]
    assert instance.truth.sum() == 20 and instance.truth[column("raf"), column("mek")]


@needs_archives
def test_sachs_has_nine_conditions_and_seven_of_them_a_target():
    table = sachs_conditions.SachsConditions()(np.random.default_rng(0)).table
    assert table.values.shape == (7466, 11)
    assert sorted(table.environments.targets.sum(axis=1)) == [0] * 2 + [1] * 7


@needs_archives
def test_every_tuebingen_pair_is_usable_and_the_cause_comes_first_in_about_half():
    numbers = range(1, tuebingen.PAIRS + 1)
    instances = [tuebingen.Tuebingen(number)(np.random.default_rng(0)) for number in numbers]
    assert all((instance.table.values.std(axis=0) > 0).all() for instance in instances)
    assert 0.35 < np.mean([instance.truth[0, 1] for instance in instances]) < 0.65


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
