"""Hold a user's own method, AD variant or backbone to what its protocol promises."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.fitter import Fits
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery, Method
from tactic.returned import edges, fault, is_plugin, numbers, probabilities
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
    return replace(
        found,
        scores=probabilities(method, "scores", found.scores, d),
        graph=edges(method, "graph entries", found.graph, d),
        threshold=float(numbers(method, "thresholds", found.threshold, ())),
        stages={
            name: probabilities(method, f"scores for the stage {name!r}", scores, d)
            for name, scores in found.stages.items()
        },
        confounded=None if confounded is None else probabilities(method, "confounded scores", confounded, d),
    )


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
