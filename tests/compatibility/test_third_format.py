import json
from pathlib import Path

import numpy as np
import pandas as pd

import tactic
from tactic.cli.main import main

RELEASE = "third_format"


def test_the_output_folder_opens_whole():
    result, described = tactic.Result.load("result"), json.loads(Path("result/run.json").read_bytes())
    edges = pd.read_csv("result/edges.csv")
    assert described["format_version"] == 3 and list(result.names) == described["columns"]
    pd.testing.assert_frame_equal(result.edges[edges.columns], edges, check_dtype=False)
    pd.testing.assert_frame_equal(result.probabilities, pd.read_csv("result/probabilities.csv", index_col=0))
    assert (list(result.notes), list(result.warnings)) == (described["notes"], described["warnings"])
    assert set(edges.basis) == {"data", "knowledge", "assumed"}
    assert not result.edges.lag.any() and result.factors.empty


def test_the_output_folder_is_saved_again_in_place_without_loss():
    def stored():
        with np.load("result/result.npz") as arrays:
            return dict(arrays), json.loads(Path("result/run.json").read_bytes())

    arrays, record = stored()
    assert main(["discover", "result", "--out", "result"]) == 0
    new_arrays, new_record = stored()
    np.testing.assert_equal(new_arrays, arrays)
    assert {key for key in record if new_record[key] != record[key]} == {"format_version", "files"}
