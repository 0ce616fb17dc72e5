"""Write what second_release/ holds of that release's output. Run it with a checkout of e46e46c:

PYTHONPATH=CHECKOUT python tests/compatibility/write_second_release.py
"""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from write_first_release import command, write_config_keys

import tactic
from tactic.harness.store import Store
from tactic.methods.plus.calibration import Calibration, save_calibrations


def write_table():
    rng, n = np.random.default_rng(0), 120
    region, watered = rng.integers(3, size=n), np.arange(n) % 3 == 0
    rain = np.array([1, 4, 2])[region] + rng.uniform(-1, 1, n)
    soil = np.where(watered, 6, rain) + rng.uniform(-1, 1, n)
    crop = soil + rng.uniform(-1, 1, n)
    columns = {
        "plot": np.where(watered, "watered", "control"),
        "region": np.array(["east", "north", "süd"])[region],
        "rain": np.where(rng.random(n) < 0.1, np.nan, rain),
        "soil": soil,
        "crop": crop,
        "medal": pd.qcut(crop + rng.normal(size=n), 3, labels=["bronze", "silver", "gold"]),
    }
    pd.DataFrame(columns).round(2).to_csv("table.csv", index=False)


def write_weights():
    command(
        "pretrain scale=smoke out=weights effort.graphs=2 effort.batch=1 method.adaptation.training.steps=0"
    )
    calibration = Calibration((0.5, 0, 0.1), (-0.7, 0, 0.2), (1.0, 0, -0.3))
    save_calibrations(Path("weights"), {"prior": calibration, "combiner": calibration})


def write_store():
    for kind, jobs in yaml.safe_load(Path("jobs.yaml").read_text()).items():
        for job in jobs.values():
            command(f"run plugins=plugin wandb.mode=disabled {job}")
        if kind == "packed":
            Store(Path("store")).pack()
    tactic.load_results("store").to_csv("loaded_store.csv", index=False)


if __name__ == "__main__":
    os.chdir(Path(__file__).parent / "second_release")
    write_table()
    write_config_keys()
    reading = "--environment plot --ordinal medal=bronze<silver<gold"
    command(f"discover table.csv --out result {reading} --knowledge knowledge.yaml bootstrap=2")
    write_weights()
    write_store()
    command("run method=spearman data=gaps data.source.d=4 data.source.n=60 wandb.mode=disabled store=filled")
    for scratch in ("weights/work", "filled/locks", "store/locks", "store/stages", "plugin/__pycache__"):
        shutil.rmtree(scratch, ignore_errors=True)
