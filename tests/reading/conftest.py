import numpy as np
import pandas as pd
import pytest

from tactic.reading.options import ReadOptions
from tactic.reading.reader import read_table


@pytest.fixture
def frame():
    """Longer than the rows that the layout is judged by, so that both ways of parsing are used."""
    rng, n = np.random.default_rng(0), 400
    return pd.DataFrame(
        {
            "Température (°C)": rng.normal(0, 9, n).round(2),
            "p44/42": rng.uniform(800, 2e6, n).round(1),
            "heart rate": rng.integers(50, 120, n),
        }
    )


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture
def assert_same():
    def assert_same(reading, frame, names=None):
        assert list(reading.table.names) == list(frame.columns if names is None else names)
        np.testing.assert_array_equal(reading.table.values, frame.to_numpy(dtype=float))

    return assert_same


@pytest.fixture(params=["frame", "file"])
def load(request, read):
    def load(frame, **options):
        if request.param == "file":
            return read(frame.to_csv(index=False), **options)
        return read_table(frame, ReadOptions(**options))

    return load
