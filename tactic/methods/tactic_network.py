"""Where TACTIC's network starts, and how it reads the table."""

from pathlib import Path

import jax
import numpy as np
from scipy.special import expit

from tactic.arrays import Bools, Floats
from tactic.errors import InputError
from tactic.graphs.cpdag import likeliest_cpdag, skeleton
from tactic.graphs.knowledge import Knowledge
from tactic.networks.avici.importing import HUB_MODEL, files_to_identify, import_avici
from tactic.networks.avici.network import Avici
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint import BY_NAME, load_checkpoint, shipped_checkpoint
from tactic.networks.runtime import keep_compiled_programs
from tactic.progress import Stopwatch
from tactic.tables.table import Table
from tactic.training.loop import predict

MAX_PARTS = 20
THRESHOLD = 0.5


def starting_network(
    backbone: Backbone, init: str, rng: np.random.Generator
) -> tuple[Backbone, Network, tuple[str, ...]]:
    """Return the backbone and weights that `init` names, and warnings. A checkpoint brings its own size."""
    keep_compiled_programs()
    key = jax.random.key(rng.integers(2**31))
    if init == "scratch":
        return backbone, backbone.build(key), ()
    if init == "shipped":
        if (shipped := shipped_checkpoint(backbone)) is not None:
            return *load_checkpoint(shipped), ()
        warning = (
            "No checkpoint is shipped for this backbone with these settings, so it trained from scratch."
        )
        return backbone, backbone.build(key), (warning,)
    loaded: Backbone
    network: Network
    if _is_published(init):
        if not isinstance(backbone, Avici):
            raise InputError(
                f"init={init} is read as AVICI's own checkpoint format, which needs backbone=avici"
            )
        loaded, network = import_avici(init, like=backbone)
    else:
        loaded, network = load_checkpoint(BY_NAME.get(init, Path(init)), backbone)
        if not isinstance(loaded, type(backbone)):
            raise InputError(
                f"init={init} holds the backbone {type(loaded).__name__}, not {type(backbone).__name__}"
            )
    return loaded, network, () if loaded == backbone else (f"The checkpoint set the backbone to {loaded}.",)


def init_files(backbone: Backbone, init: str) -> list[Path]:
    """Return the files of the weights that `init` stands for without being their path."""
    if init == "shipped" and (shipped := shipped_checkpoint(backbone)) is not None:
        return [shipped]
    if init in BY_NAME:
        return [BY_NAME[init]]
    return files_to_identify(init) if _is_published(init) else []


def _is_published(init: str) -> bool:
    return init == HUB_MODEL or Path(init).is_dir()


def predict_table(
    backbone: Backbone, network: Network, table: Table, rows: int, rng: np.random.Generator, clock: Stopwatch
) -> Floats:
    """Return the probabilities, averaging logits over random parts of a table longer than `rows`."""
    if table.n <= rows:
        return expit(predict(backbone, network, table.values, clock))
    parts = np.resize(rng.permutation(table.n), (_part_count(table, rows), rows))
    return expit(np.mean([predict(backbone, network, table.values[part], clock) for part in parts], axis=0))


def choose_graph(probabilities: Floats, knowledge: Knowledge) -> tuple[Floats, Bools, float]:
    """Turn a network's probabilities into edge scores, the graph and its threshold.

    The graph is a DAG, or a CPDAG if the network gives an equivalence class. There, a pair's probability
    goes to the direction that the CPDAG gives it, and otherwise half to each.
    """
    if probabilities.ndim == 2:
        scores = knowledge.impose(probabilities)
        return scores, knowledge.choose_dag(scores, THRESHOLD), THRESHOLD
    allowed = knowledge.allowed
    adjacent = np.where(skeleton(knowledge.required), 1.0, probabilities[..., 0] * skeleton(allowed))
    graph = likeliest_cpdag(adjacent, probabilities[..., 1:], THRESHOLD, knowledge)
    ways = allowed & ~(graph.T & ~graph)
    return adjacent * ways / np.maximum(1.0 * ways + ways.T, 1), graph, THRESHOLD


def row_warnings(table: Table, rows: int) -> tuple[str, ...]:
    """Return a warning if the network read the table in parts."""
    if table.n <= rows:
        return ()
    parts = _part_count(table, rows)
    read = min(table.n, parts * rows)
    return (f"The network read {read} of the {table.n} rows, in {parts} random parts of {rows}.",)


def _part_count(table: Table, rows: int) -> int:
    return min(-(-table.n // rows), MAX_PARTS)
