"""Ask the questions of cases with known effects as a user would, beside DoWhy on the chosen graph.

    python scripts/benchmark_effect_cases.py CASES_FOLDER DOWHY_PYTHON

Unlike a sweep, the discovery is given each case's knowledge file. DOWHY_PYTHON belongs to an environment that
has DoWhy. Each answer goes to results/effects/answers.csv, and their summary to results/effects/cases.csv.
"""

import json
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import tactic
from tactic.datasets.real.cases import Case, case_names

STORED = Path(__file__).resolve().parents[1] / "results" / "effects"


def answers(case: Case, dowhy_python: str) -> Iterator[dict[str, object]]:
    """Answer each of the case's questions, in the outcome's units."""
    frame, knowledge = pd.read_csv(case.folder / "data.csv"), case.folder / "knowledge.yaml"
    result = tactic.discover(frame, knowledge=knowledge if knowledge.exists() else None)
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "graph.gml")
        graph.write_text(result.to_gml(), encoding="utf-8")
        script = Path(__file__).with_name("reference_dowhy.py")
        by_dowhy = json.loads(subprocess.check_output([dowhy_python, script, case.folder, graph]))
    for known, dowhy in zip(case(np.random.default_rng(0)).effects, by_dowhy, strict=True):
        effect = result.effect(known.cause, known.outcome, known.change, known.among)
        yield {
            "case": case.name,
            "cause": known.cause,
            "outcome": known.outcome,
            "sd": frame[known.outcome].std(ddof=0),
            "truth": known.value,
            "estimate": effect.estimate,
            "low": effect.interval[0],
            "high": effect.interval[1],
            "dowhy": dowhy,
            "unadjusted": effect.unadjusted,
        }


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each source's mean errors, in standard deviations of the outcome, and its intervals that hold."""
    errors = rows[["estimate", "dowhy", "unadjusted"]].sub(rows.truth, axis=0).abs().div(rows.sd, axis=0)
    source = rows.case.str.partition("__")[0].rename("source")
    held = ((rows.low <= rows.truth) & (rows.truth <= rows.high)).groupby(source)
    return (
        errors.groupby(source).mean().assign(held=held.sum().astype(str) + " of " + held.size().astype(str))
    )


def main(cases: Path, dowhy_python: str) -> None:
    """Answer every case, and store and print the results."""
    logging.getLogger("tactic").setLevel(logging.ERROR)
    rows = pd.DataFrame(row for name in case_names(cases) for row in answers(Case(cases, name), dowhy_python))
    STORED.mkdir(exist_ok=True)
    rows.to_csv(STORED / "answers.csv", index=False, float_format="%.6g")
    summary(rows).to_csv(STORED / "cases.csv", float_format="%.3f")
    print(summary(rows).round(3))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
