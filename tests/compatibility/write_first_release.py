"""Write what first_release/ holds of that release's output. Run it with a checkout of 8ddc50e:

PYTHONPATH=CHECKOUT python tests/compatibility/write_first_release.py
"""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import tactic
from tactic.cli.main import main
from tactic.harness.config import config_folder
from tactic.harness.store import Store

RUN = "run hydra.searchpath=[file://plugin/conf] wandb.mode=disabled"
PRETRAIN = "pretrain scale=smoke"


def command(line, status=0):
    assert main(line.split()) == status, line


def write_table():
    rng = np.random.default_rng(0)
    rain, sprayed = rng.uniform(0, 4, 60), rng.random(60) < 0.5
    soil = rain + rng.uniform(-1, 1, 60)
    crop = soil + 2 * sprayed + rng.uniform(-1, 1, 60)
    columns = {"rain": rain, "soil": soil, "crop": crop, "sprayed": np.where(sprayed, "yes", "no")}
    pd.DataFrame({"ID": range(1, 61), **columns}).round(2).to_csv("table.csv", index=False)


def write_store():
    for kind, jobs in yaml.safe_load(Path("jobs.yaml").read_text()).items():
        for job in jobs.values():
            command(f"{RUN} data.d=4 data.n=60 {job}", status=int(kind == "failed"))
        if kind == "packed":
            Store(Path("store")).pack()
    os.environ["TACTIC_DATA_DIR"] = "."
    command(f"{RUN} method=empty data=sachs", status=2)
    tactic.load_results("store").to_csv("loaded_store.csv", index=False)


def dotted_keys(settings):
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in dotted_keys(value))
        elif key not in ("defaults", "_target_"):
            yield key


def write_config_keys():
    keys = {
        path.relative_to(config_folder()).with_suffix("").as_posix(): " ".join(
            dotted_keys(yaml.safe_load(path.read_text()))
        )
        for path in sorted([config_folder() / "config.yaml", *config_folder().glob("*/*.yaml")])
    }
    Path("config_keys.json").write_text(json.dumps(keys, indent=0) + "\n")


if __name__ == "__main__":
    os.chdir(Path(__file__).parent / "first_release")
    sys.path.insert(0, "plugin")
    write_table()
    write_config_keys()
    command("discover table.csv --out result --knowledge knowledge.yaml --truth truth.csv bootstrap=2")
    command(f"{PRETRAIN} out=weights effort.graphs=2 effort.batch=1 method.adaptation.training.steps=0")
    for backbone in ("avici", "sicl", "pair backbone.width=4 backbone.depth=1"):
        command(f"{PRETRAIN} out=checkpoints method=tactic backbone={backbone}")
    write_store()
    for scratch in ("weights/work", "checkpoints/work", "store/locks", "store/logs", "store/stages"):
        shutil.rmtree(scratch)
