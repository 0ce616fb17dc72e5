"""Which column of a relation was computed. The data seldom proves it, so signs of it are added up."""

import re
from collections.abc import Sequence

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.tables.names import listed, quoted
from tactic.tables.relations.regression import correlations, standardise_cells
from tactic.tables.relations.rounding import resolution
from tactic.tables.relations.search import Relation

CLEAR_LEAD = 3.5
"""A column that leads another by this much evidence is taken for the computed one without a second look."""
_RESULT_WORD = re.compile(
    r"change|chg|diff(erence)?|delta|gain|improvement|increase|decrease|reduction|profit|margin|surplus|deficit|"
    r"remainder|ratio|bmi|interaction|non|minus|plus|calc(ulated)?|computed|derived"
).fullmatch
_TOTAL_WORD = re.compile(r"(sub|grand)?total|tot|sum|gross|overall|area|volume|amount|product").fullmatch
_OTHER_WORD = re.compile(
    r"mean|avg|average|score|index|rate|speed|duration|range|net|balance|loss|growth|gap|remaining|per|pct|"
    r"percent(age)?|share|fraction|proportion|density"
).fullmatch
"""These two kinds of word name a measurement almost as often as a result."""


def evidence_of_computing(relation: Relation, values: Floats, names: Sequence[str]) -> Floats:
    """Score each column of `relation`, roughly in log odds. `values` and `names` are the whole table's."""
    columns = relation.columns
    if relation.kind == "formula":
        return np.array([2 * CLEAR_LEAD, 0, 0])
    last, by_name = columns == columns.max(), _by_name([names[column] for column in columns], relation)
    if len(columns) == 2:
        return by_name + last * (1 + CLEAR_LEAD * relation.reproduced)
    position = 2.0 * last + 0.3 * (columns == columns.min())
    block = values[:, columns]
    return (
        position + by_name + _by_form(relation) + _by_rounding(relation, block) + _by_values(relation, block)
    )


def _stands_alone(relation: Relation) -> Bools:
    """Mark the column that is alone on its side of the equation, as a total or a product is."""
    signs = np.sign(relation.weights)
    return np.array([np.count_nonzero(signs == sign) == 1 for sign in signs])


def _by_name(names: list[str], relation: Relation) -> Floats:
    words = [
        set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())) for name in names
    ]
    scores = np.zeros(len(names))
    for place, own in enumerate(words):
        others = words[:place] + words[place + 1 :]
        telling = own - set.intersection(*others)
        if any(map(_RESULT_WORD, telling)) or all(other and other < own for other in others):
            scores[place] = 7.5
        elif any(map(_OTHER_WORD, telling)) or (
            any(map(_TOTAL_WORD, telling)) and _stands_alone(relation)[place]
        ):
            scores[place] = 2.0
    return scores


def _by_form(relation: Relation) -> Floats:
    """People add up many parts or take their mean, and seldom take a root or divide by a weight."""
    weights, opposed = relation.weights, _stands_alone(relation)
    if relation.kind == "product":
        return 0.5 * opposed - 2.0 * (relation.simple & (np.abs(weights) > 1))
    is_mean = relation.simple and np.abs(weights).max() > 1
    return opposed * (2.0 if is_mean or (relation.simple and len(weights) > 3) else 0.5)


def _by_rounding(relation: Relation, block: Floats) -> Floats:
    """A computed column follows from the others to its last digit, and a coarser one would only by luck."""
    if not relation.reproduced.any():
        return np.zeros(len(relation.columns))
    steps = resolution(block) * np.abs(relation.weights)
    if relation.kind == "product":
        steps /= np.where(block == 0, np.nan, np.abs(block))
    typical = np.nanmedian(steps, axis=0)
    # Steps below the precision of floating point differ by accident.
    finest = max(
        typical[relation.reproduced].min(), 1e-5 * (1 if relation.kind == "product" else np.nanstd(block))
    )
    return -4.0 * (~relation.reproduced | (typical > 2.5 * finest))


def _by_values(relation: Relation, block: Floats) -> Floats:
    """A difference has both signs where its terms have one, and a result ties together unrelated columns."""
    scores = np.zeros(block.shape[1])
    negative = (block < 0).mean(axis=0)
    if relation.kind == "sum" and np.count_nonzero(negative > 0.01) == 1:
        scores += np.where((negative > 0.05) & (block > 0).any(axis=0), 5.0, 2.0) * (negative > 0.01)
    strength = np.abs(correlations(standardise_cells(block))[0] - np.eye(len(scores)))
    related = strength > 0.1 + 2 / np.sqrt(len(block))
    ties_together = related.sum() == 2 * related.sum(axis=0)
    return scores + (ties_together if ties_together.sum() == 1 else 0)


def describe(relation: Relation, computed: int, names: Sequence[str]) -> str:
    """Say how the column `computed` follows from the relation's others, as in "is 'post' - 'pre'"."""
    sources = relation.columns != computed
    labels = [quoted(names[column]) for column in relation.columns[sources]]
    rounded = "" if relation.exact else ", rounded"
    if relation.kind == "formula" and computed != relation.columns[0]:
        return f"follows from {listed(labels)}"
    if relation.kind == "formula":
        factor = {1: "", -1: "-"}.get(int(relation.weights[1]), f"{relation.weights[1]:g} * ")
        offset = f" {'+' if relation.constant > 0 else '-'} {abs(relation.constant):.3g}"
        return f"is {factor}{relation.formula.format(*labels)}{offset if relation.constant else ''}{rounded}"
    weights = -relation.weights[sources] / relation.weights[~sources]
    terms = [
        (labels[place], weights[place]) for place in np.lexsort([relation.columns[sources], weights < 0])
    ]
    if len(terms) == 1 and (relation.kind == "sum" or weights[0] == 1):
        return f"is a conversion of {labels[0]}{rounded}"
    if relation.kind == "product":
        powers = [
            (" * " if power > 0 else " / ") + label + ("" if abs(power) == 1 else f"^{abs(power):.2g}")
            for label, power in terms
        ]
        product = ("1" + "".join(powers)).removeprefix("1 * ")
        return f"is {'proportional to ' if relation.constant else ''}{product}{rounded}"
    others = listed(label for label, _ in terms)
    if relation.simple and not relation.constant and (weights == weights[0]).all() and weights[0] > 0:
        return f"is the {'sum' if weights[0] == 1 else 'mean'} of {others}{rounded}"
    if relation.simple and not relation.constant and (np.abs(weights) == 1).all() and len(terms) < 6:
        signed = " ".join(f"{'+' if weight > 0 else '-'} {label}" for label, weight in terms)
        return f"is {signed.removeprefix('+ ')}{rounded}"
    return f"is a weighted sum of {others}{rounded}"
