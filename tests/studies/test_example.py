"""The commands of docs/compare.md, as they stand there, on a copy of the example outside the checkout."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

import tactic
from tactic.cli.main import main

ROOT = Path(__file__).parents[2]
[SCRIPT] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/compare.md").read_text(encoding="utf-8"), re.DOTALL)
RUN, COMPARE, REPRODUCE = (shlex.split(line)[1:] for line in SCRIPT.splitlines())


@pytest.mark.parametrize(
    "launcher", [[], ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]], ids=["serial", "joblib"]
)
def test_the_page_leads_to_paired_intervals_and_figures(launcher, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples/plugin", tmp_path / "plugin")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "my_parts", raising=False)
    assert main([*RUN, *launcher]) == main(COMPARE) == main([*REPRODUCE, *launcher]) == 0
    assert "10 stored, 10 to run" in capsys.readouterr().err

    jobs = tactic.load_results("store").query("mechanism == 'saturating' and n == 200").sort_values("seed")
    test = stats.ttest_rel(*(100 * jobs.auroc[jobs.method == name] for name in ("partial", "spearman")))
    expected = pytest.approx(test.confidence_interval(), abs=1e-3)
    compared = pd.read_csv("curves/summary.csv", index_col=["method", "data.n"]).loc["partial", 200]
    defined = pd.read_csv("tables/study.csv", index_col=["row", "column"]).loc["Gain", "Saturating"]
    assert (compared.difference_low_95, compared.difference_high_95) == expected
    assert (defined.low_95, defined.high_95) == expected
    for figure in ("curves/plot", "tables/study"):
        assert Path(f"{figure}.png").read_bytes().startswith(b"\x89PNG")
        assert Path(f"{figure}.pdf").read_bytes().startswith(b"%PDF")

    if not launcher:
        assert main([*REPRODUCE, "wandb.mode=offline"]) == 0
        [run] = Path("store/wandb").glob("offline-run-*")
        assert len([*run.rglob("study*.table.json"), *run.rglob("study*.png")]) == 2
        with Path("plugin/my_parts.py").open("a") as code:
            code.write("EDITED = True\n")
        assert main(COMPARE) == 2 and "outdated" in capsys.readouterr().err
