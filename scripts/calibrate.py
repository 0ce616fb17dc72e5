"""Fit the last calibration of TACTIC+ on the development cases and on validation simulations together.

    python scripts/calibrate.py CASES [--weights FOLDER]

It writes calibration.json beside the weights. For the shipped ones, it also writes each case's scores under a
calibration that has not seen its source to results/calibration/left_out.csv.
"""

import argparse
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.optimize import minimize
from scipy.special import expit

from tactic.arrays import Floats
from tactic.datasets.instance import DataSource, Instance
from tactic.datasets.real.cases import Case, case_names
from tactic.datasets.simulated.pretraining.simulator import Simulator
from tactic.datasets.streams import instance_rng
from tactic.evaluation.by_source import score_by_source, source_of
from tactic.evaluation.directions import known_directions
from tactic.evaluation.metrics import evaluate_instance
from tactic.files import write_atomically
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.methods.plus.beliefs import link_and_direction
from tactic.methods.plus.calibration import Calibration, calibration_features, save_calibrations
from tactic.methods.plus.delays import choose_graph, with_feedback
from tactic.methods.plus.stages import Networks, Stages
from tactic.networks.checkpoint_header import SHIPPED

LEFT_OUT = Path(__file__).resolve().parents[1] / "results" / "calibration" / "left_out.csv"
SIMULATIONS, SIMULATED = 120, "simulated"
SIMULATED_WEIGHT = 0.4
"""This is the simulations' share of the loss. The sources share the rest equally."""
MIDDLING = (0.5, 0.8)
SHRINKAGE = 0.3
"""This draws the parameters towards no correction."""


@dataclass(frozen=True, eq=False)
class Answered:
    """This holds an instance with the networks' uncalibrated answers to it."""

    name: str
    instance: Instance
    log_odds: dict[str, Floats]
    """These are given for each network, in the order of the instance's columns."""
    serial: bool

    @property
    def source(self) -> str:
        """Return the source that the case belongs to."""
        return source_of(self.name)


def answer(name: str, source: DataSource, seed: int, weights: Path) -> Answered:
    """Draw a validation instance, and run the networks in the folder `weights` on it."""
    method: Any = build_method(compose(["method=tactic_plus"]))
    instance, rng = source(instance_rng("validation", seed)), np.random.default_rng(0)
    form, none = method.prepare(instance.table, rng)[1], Knowledge.none(instance.table.d)
    run = Stages(form.prepared, none, Networks(weights), method.search, method.adaptation, rng)
    log_odds = {"prior": form.restore_pairs(run.prior), "combiner": form.restore_pairs(run.combined)}
    return Answered(name, instance, log_odds, run.past is not None)


def pairs_of(answered: Answered, part: str) -> Floats:
    """Return a row for each ordered pair of columns.

    It holds the log-odds of the link and of the direction, the calibration's features, whether the pair is
    linked, and its weights in the two losses.

    Links count where the graph is complete. A known direction counts as far as its link is found.
    """
    log_odds, truth = answered.log_odds[part], answered.instance.truth
    offdiag = ~np.eye(len(truth), dtype=bool)
    known = offdiag if answered.instance.known is None else answered.instance.known
    (link, direction), right_way = link_and_direction(log_odds), known_directions(truth, known)
    weights = [np.full(truth.shape, known[offdiag].all() / 2), right_way * expit(link)]
    doubt = np.moveaxis(calibration_features(log_odds, answered.serial), -1, 0)
    return np.stack([link, direction, *doubt, truth | truth.T, *weights], axis=-1)[offdiag]


def fit(tables: list[Answered], part: str) -> Calibration:
    """Minimise the cross-entropy of links, per true link, and of directions."""
    names, groups = sorted({table.source for table in tables}), []
    for name in names:
        rows = np.concatenate([pairs_of(table, part) for table in tables if table.source == name])
        share = SIMULATED_WEIGHT if name == SIMULATED else (1 - SIMULATED_WEIGHT) / (len(names) - 1)
        rows[:, -2:] *= share / np.maximum([[rows[:, -3] @ rows[:, -2], rows[:, -1].sum()]], 1)
        groups.append(rows[rows[:, -2:].any(axis=1)])
    link, direction, *signs, linked, of_link, of_direction = np.concatenate(groups).T
    doubt = np.column_stack(signs)

    def calibration(parameters: Floats) -> Calibration:
        return Calibration(*map(tuple, parameters.reshape(len(astuple(Calibration())), -1).tolist()))

    def loss(parameters: Floats) -> float:
        new_link, new_direction = calibration(parameters)(link, direction, doubt)
        misses = of_link @ np.logaddexp(0, (1 - 2 * linked) * new_link)
        return misses + of_direction @ np.logaddexp(0, -new_direction) + SHRINKAGE * parameters @ parameters

    return calibration(minimize(loss, np.ravel(astuple(Calibration())), method="L-BFGS-B").x.round(3))


def left_out_scores(tables: list[Answered], part: str, threshold: float) -> pd.DataFrame:
    """Score each case under a calibration that was fitted without its source."""
    rows = []
    for name in sorted({table.source for table in tables} - {SIMULATED}):
        calibration = fit([table for table in tables if table.source != name], part)
        for table in (table for table in tables if table.source == name):
            rows.append({"data.name": table.name} | scores_of(table, part, calibration, threshold))
    return pd.DataFrame(rows).assign(method=part, status="finished")


def scores_of(table: Answered, part: str, calibration: Calibration, threshold: float) -> dict[str, float]:
    """Score one case as TACTIC+ would answer it, and count its links of middling probability."""
    log_odds, instance, none = table.log_odds[part], table.instance, Knowledge.none(table.instance.table.d)
    scores, delays = calibration.probabilities(log_odds, table.serial), None
    links = scores + scores.T
    if table.serial:
        scores, feedback = with_feedback(scores, log_odds, none)
        delays = Delays(np.ones(scores.shape, dtype=int), feedback, np.zeros((*scores.shape, 2)))
    is_complete = instance.known is None or instance.known.sum() == scores.size - len(scores)
    middling = np.triu((links > MIDDLING[0]) & (links < MIDDLING[1])) & is_complete
    return evaluate_instance(instance, scores, choose_graph(scores, delays, none, threshold)) | {
        "middling_links": middling.sum(),
        "middling_expected": links[middling].sum(),
        "middling_true": (instance.truth | instance.truth.T)[middling].sum(),
    }


def main(argv: list[str] | None = None) -> None:
    """Fit and save the calibration, and print the scores with each source left out."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    options = parser.parse_args(argv)
    work: list[tuple[str, DataSource, int]] = [
        (name, Case(options.cases, name), 0) for name in case_names(options.cases)
    ]
    work += [(SIMULATED, Simulator(), seed) for seed in range(SIMULATIONS)]
    tables = Parallel(n_jobs=-1)(delayed(answer)(*job, options.weights) for job in work)

    parts, method = list(tables[0].log_odds), compose(["method=tactic_plus"]).method
    save_calibrations(options.weights, {part: fit(tables, part) for part in parts})
    scores = pd.concat([left_out_scores(tables, part, method.threshold) for part in parts])
    print(score_by_source(scores).round(3).to_string())
    totals = scores.groupby("method")[["middling_links", "middling_expected", "middling_true"]].sum()
    print(f"Links from {MIDDLING[0]} to {MIDDLING[1]}:\n{totals.round(1).to_string()}")
    if options.weights == SHIPPED:
        write_atomically(LEFT_OUT, scores.round(5).to_csv(index=False).encode())


if __name__ == "__main__":
    main()
