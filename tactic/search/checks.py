"""Hold a user's own proposal, acceptance rule or selection to what its protocol promises."""

from collections.abc import Mapping

import numpy as np

from tactic.graphs.dag import is_dag
from tactic.graphs.knowledge import Knowledge
from tactic.returned import fault, is_plugin, numbers
from tactic.search.acceptance import Acceptance
from tactic.search.moves import Move, ParentSets, Proposal, Propose, matrix, moved
from tactic.search.selection import Chains, Selection


def checked_proposal(proposal: Proposal, knowledge: Knowledge, rng: np.random.Generator) -> Propose:
    """Start `proposal` for one chain. A user's own has each of its moves checked."""
    propose = proposal(knowledge, rng)
    if not is_plugin(proposal):
        return propose
    if not callable(propose):
        raise fault(proposal, f"a {type(propose).__name__}, not a function from a graph to a move")
    nodes = {node: node for node in range(len(knowledge.required))}

    def checked(state: ParentSets) -> Move:
        given = propose(state)
        try:
            move = tuple((nodes[node], tuple(sorted({nodes[p] for p in parents}))) for node, parents in given)
        except (KeyError, TypeError, ValueError):
            raise fault(proposal, f"{given!r}, not pairs of a node and its new parents") from None
        graph = matrix(moved(state, move))
        if (graph & ~knowledge.allowed).any() or (knowledge.required & ~graph).any() or not is_dag(graph):
            raise fault(proposal, f"the move {move}, which closes a cycle or goes against the knowledge")
        return move

    return checked


def checked_acceptance(rule: Acceptance) -> Acceptance:
    """Return `rule`, made to refuse an answer that is no number if it is a user's own."""
    if not is_plugin(rule):
        return rule

    def checked(old: float, new: float, temperature: float, progress: float) -> float:
        return float(numbers(rule, "probabilities", rule(old, new, temperature, progress), ()))

    return checked


def checked_selection(
    selection: Selection, chains: Chains, scores: Mapping[ParentSets, float], count: int
) -> list[ParentSets]:
    """Call `selection`, and refuse anything but `count` of the graphs in `scores`."""
    chosen = selection(chains, scores, count)
    try:
        is_valid = len(chosen) == count and all(state in scores for state in chosen)
    except TypeError:
        is_valid = False
    if not is_valid:
        raise fault(selection, f"something other than a list of {count} of the visited graphs")
    return chosen
