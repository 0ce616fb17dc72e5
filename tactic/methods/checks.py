"""Hold a user's own method, AD variant or backbone to what its protocol promises."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.fitting.fitter import Fits
from tactic.graphs.dag import is_dag
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.returned import ROUNDING, edges, fault, is_plugin, numbers, probabilities
from tactic.search.score import Alignment, NodeAlignment
from tactic.tables.table import Table

PROBE_ROWS = 200


def checked_call(method: Method, table: Table, knowledge: Knowledge, rng: np.random.Generator) -> Discovery:
    """Call `method`, and check what it returns if it is a plug-in. TACTIC's own parts are trusted."""
    check_backbone(method, table.d)
    found = method(table, knowledge, rng)
    if not is_plugin(method):
        return found
    if not isinstance(found, Discovery):
        raise fault(method, f"a {type(found).__name__}, not a Discovery")
    d, confounded = table.d, found.confounded
    scores = probabilities(method, "scores", found.scores, d)
    graph = edges(method, "graph entries", found.graph, d)
    return replace(
        found,
        scores=scores,
        graph=graph,
        threshold=float(numbers(method, "thresholds", found.threshold, ())),
        stages={
            name: probabilities(method, f"scores for the stage {name!r}", scores, d)
            for name, scores in found.stages.items()
        },
        confounded=None if confounded is None else probabilities(method, "confounded scores", confounded, d),
        factors=None if found.factors is None else _checked_factors(method, found.factors, d),
        delays=None if found.delays is None else _checked_delays(method, found.delays, graph),
    )


def _checked_factors(method: Method, given: object, d: int) -> Floats:
    factors = numbers(method, "factors", given)
    if factors.shape[1:] != (d,):
        raise fault(method, f"factors of shape {factors.shape}, not (factors, {d})")
    if ((factors < -ROUNDING) | (factors > 1 + ROUNDING)).any():
        raise fault(method, f"factors from {factors.min():g} to {factors.max():g}, not in [0, 1]")
    return factors.clip(0, 1)


def _checked_delays(method: Method, given: object, graph: Bools) -> Delays:
    if not isinstance(given, Delays):
        raise fault(method, f"a {type(given).__name__} as the delays, not a Delays")
    d, strengths = len(graph), numbers(method, "strengths by lag", given.strengths)
    if strengths.ndim != 3 or strengths.shape[:2] != (d, d) or not strengths.size:
        raise fault(method, f"strengths by lag of shape {strengths.shape}, not ({d}, {d}, longest lag + 1)")
    if np.abs(strengths).max() > 1 + ROUNDING:
        raise fault(method, "strengths by lag that are not partial correlations, in [-1, 1]")
    lags, max_lag = numbers(method, "lags", given.lags, (d, d)), strengths.shape[-1] - 1
    if not np.isin(lags, range(max_lag + 1)).all():
        raise fault(method, f"lags that are not whole numbers from 0 to {max_lag}, the last with a strength")
    feedback = probabilities(method, "feedback scores", given.feedback, d)
    if np.abs(feedback - feedback.T).max() > ROUNDING:
        raise fault(method, "feedback scores that are not symmetric")
    at_once = graph & (lags == 0)
    if not is_dag(at_once & ~at_once.T):  # An undirected edge goes both ways.
        raise fault(method, "a cycle among the edges of lag 0")
    return Delays(lags.astype(int), feedback, strengths.clip(-1, 1))


def checked_alignment(ad: Alignment, fits: Fits) -> NodeAlignment:
    """Return the AD variant's score of a node and its parents, with each value checked if it is a plug-in."""
    term = ad(fits)
    if not is_plugin(ad):
        return term
    if not callable(term):
        raise fault(ad, f"a {type(term).__name__}, not a function of a node and its parents")

    def checked(node: int, parents: tuple[int, ...]) -> float:
        value = term(node, parents)
        if isinstance(value, float) and math.isfinite(value):
            return value
        return float(numbers(ad, f"scores for node {node} with parents {parents}", value, ()))

    return checked


def check_backbone(method: Any, d: int) -> None:
    """Try the method's backbone on noise, since a fault would otherwise surface in a compiled training."""
    backbone: Any = getattr(method, "backbone", None)
    if not hasattr(backbone, "encode") or not is_plugin(backbone):
        return
    import jax

    data: Floats = np.random.default_rng(0).normal(size=(2, PROBE_ROWS, d))
    inputs = numbers(backbone, "encoded tables", backbone.encode(data))
    if inputs.shape[:1] != (2,):
        raise fault(backbone, f"encoded tables of shape {inputs.shape} for 2 tables")
    network = backbone.build(jax.random.key(0))
    logits = numbers(backbone, "a network with logits", network(jax.device_put(inputs[0].astype(np.float32))))
    if logits.shape not in ((d, d), (d, d, 1), (d, d, 1 + d)):
        raise fault(backbone, f"a network with logits of shape {logits.shape}, not {(d, d)}")
