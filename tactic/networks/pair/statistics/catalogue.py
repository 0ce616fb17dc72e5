"""The name of each pair statistic, in the order in which the networks read them, and what it reveals.

Cell (i, j) describes the edge i -> j, so i is called the cause and j the effect. `NAMES.index(name)` is a
statistic's place on the last axis. The other modules of this package compute them.
"""

from itertools import product
from typing import TypeAlias

Group: TypeAlias = dict[str, str]


def _within(context: str, meaning: str, group: Group) -> Group:
    return {f"{context}.{name}": f"{meaning}: {reveals}" for name, reveals in group.items()}


def _rank_moments(degree: int) -> Group:
    return {
        f"rank_moment_{a}_{b}": f"how the effect's rank, to degree {b}, follows the cause's, to degree {a}"
        for a, b in product(range(1, degree + 1), repeat=2)
    }


LINEAR: Group = {
    "correlation": "any straight dependence",
    "partial_correlation": "the straight dependence that stays given all other columns",
    "weakest_correlation": "the least that stays given any one other column",
    "correlation_significance": "how far the correlation exceeds chance",
    "partial_significance": "how far the partial correlation exceeds chance",
    "weakest_significance": "how far the weakest correlation exceeds chance",
    "explained": "how well all other columns predict the effect",
}
ADDITIVE: Group = {
    "gain": "what the cause adds to the fit",
    "curved_gain": "what its curves add beyond its line",
    "dependence": "all dependence between the curves of the two, given the other columns",
    "explained": "how well the model predicts the effect",
    **{
        f"{cause}_with_{effect}": f"the partial correlation of the cause's {cause} and the effect's {effect}"
        for cause, effect in product(("line", "square"), repeat=2)
    },
}
BIVARIATE: Group = {
    "explained": "how well the cause alone predicts the effect",
    "residual_width": "whether the residual is flatter than a Gaussian",
    "residual_skew": "whether the residual is skewed",
    "residual_peak": "whether the residual is more peaked than a Gaussian",
    **{
        f"residual_{aspect}_{degree}": f"whether the residual's {aspect} follows the cause's rank, to degree "
        f"{degree}, as it tends to in the wrong direction"
        for aspect, degree in product(("size", "sign"), (1, 2, 3))
    },
}
RESIDUALS: Group = {
    f"{aspect}_with_{source}": f"whether the {aspect} of the effect's residual follows the {words}"
    for source, words, aspects in (
        ("cause", "cause", ("size", "sign", "cube", "square")),
        ("cause_size", "size of the cause", ("size", "sign", "cube", "square")),
        ("residual", "cause's residual", ("size", "sign", "cube")),
        ("residual_size", "size of the cause's residual", ("size", "sign", "cube")),
    )
    for aspect in aspects
}
SHAPE: Group = {
    "skewness": "its third moment",
    "kurtosis": "its fourth moment",
    "robust_skewness": "its skew, with little regard to outliers",
    "robust_width": "its flatness, with little regard to outliers",
}
TIES: Group = {
    "distinct": "the share of its values that are distinct",
    "binary": "whether it has two values",
    "floor": "how many of its values are piled up at the lowest",
    "ceiling": "how many of its values are piled up at the highest",
    "non_gaussian": "how far it is from its normal scores",
}

PLAIN: Group = {
    **_within("pair", "The two columns alone", _rank_moments(4)),
    **_within("linear", "On the values", LINEAR),
    **_within("ranked", "On normal scores", LINEAR),
    **_within("additive", "In an additive model of the effect on all other columns", ADDITIVE),
    **_within("line", "In a straight fit of the effect on the cause", BIVARIATE),
    **_within("curve", "In a curved fit of the effect on the cause", BIVARIATE),
    **_within("ranked_line", "In a straight fit on normal scores", BIVARIATE),
    **_within("linear_residual", "After linear fits on all other columns", RESIDUALS),
    **_within("additive_residual", "After additive fits on all other columns", RESIDUALS),
    "interaction.in_effect": "Whether the cause acts on the effect in a product with a third column",
    "interaction.in_third": "Whether the product of the two acts on a third column, as in a collider",
    **_within("shape", "Of the effect", SHAPE),
    **_within("linear_noise", "Of the effect's linear residual", SHAPE),
    **_within("additive_noise", "Of the effect's additive residual", SHAPE),
    **_within("ties", "Of the effect", TIES),
    "size.rows": "The number of rows, on which every significance depends",
    "size.columns": "The number of columns",
}
"""These are all that `backbone=pair` reads."""

FACTORS: Group = {
    "explained": "the correlation that the leading factor implies",
    "beyond_one": "the correlation that is left without it",
    "beyond_two": "the correlation that is left without the two leading factors",
    "partial_light_ridge": "the partial correlation, slightly shrunk",
    "partial_heavy_ridge": "the partial correlation, strongly shrunk",
    "unusual": "how far this correlation stands out among the effect's",
    "beyond_detour": "how far it exceeds the best path through a third column",
    "stronger_rivals": "how many columns correlate more with the effect",
    "log_significance": "how far it exceeds chance, or falls short of it",
}
STEPWISE: Group = {
    "entry": "how early the cause enters",
    "partial_correlation": "what it adds when it enters, or else at the end",
    "significance": "how far that exceeds chance",
}
TAILS: Group = {
    "high_place": "where the effect stands when the cause is highest",
    "high_together": "how often the effect is then among its highest too",
    "low_place": "where the effect stands when the cause is lowest",
    "low_together": "how often the effect is then among its lowest too",
}
BLOCKS: Group = {
    "significance": "how far their dependence exceeds chance",
    "strength": "how strong it is",
    "partial_significance": "how far it exceeds chance given all other columns",
    "partial_strength": "how strong it then is",
    "freedom": "the degrees of freedom of that test",
}
GAPS: Group = {
    **_rank_moments(2),
    "rows_lost": "how few rows have both columns",
    "effect_missing": "the share of the effect that is missing",
    "significance": "how far the rank correlation exceeds chance",
    "dependence": "how far all four moments exceed chance",
    "absence": "whether the cause predicts that the effect is missing",
}
TIME: Group = {
    **_within("innovation", "between what is new in each row", LINEAR | _rank_moments(2)),
    "inflation": "how much autocorrelation widens the error of a correlation",
    "significance": "how far the correlation exceeds chance, allowing for that",
    "memory": "the effect's correlation with its own last value",
    "following": "how the effect's innovation follows the cause's last one",
    "following_significance": "how far that exceeds chance",
    "lagged_value": "what the cause's last value adds, given the whole last row",
    "lagged_innovation": "what the cause's last innovation adds, given the whole last row",
}
BATCHES: Group = {
    "shift_together": "whether the means of the two columns move together",
    "effect_shift": "how far the effect's mean moves",
    "residual_shift": "how far it moves beyond what the other columns explain",
    "count": "the number of environments",
    "count_per_row": "that number against the rows",
}
EXPERIMENTS: Group = {
    "rows": "the rows in which the cause is intervened on and the effect is not",
    "own_shift": "how far the effect moves when it is the target itself",
    "own_rows": "the rows in which it is",
    "shift": "how far the effect moves when the cause is the target",
    "shift_significance": "how far that exceeds chance",
    "rank_shift_significance": "the same for the effect's rank",
    "response": "that shift, signed and in units of the cause's own",
    "tracking": "whether the effect tracks the cause from row to row meanwhile",
    "mean_square": "how far the effect then strays from its usual value",
    "variance": "the effect's variance in those rows",
    "residual_shift": "the shift that the other columns do not explain",
    "correlation_while_set": "the correlation that survives an intervention on the cause",
    "significance_while_set": "how far that exceeds chance",
    "correlation_while_free": "the correlation where neither is a target",
    "partial_correlation": "the partial correlation where the effect is no target",
    "partial_significance": "how far that exceeds chance",
}

FURTHER: Group = {
    **_within("factor", "Telling a link from a common factor", FACTORS),
    **_within("stepwise", "In a stepwise regression of the effect", STEPWISE),
    **_within("tail", "In the extreme rows", TAILS),
    **_within("block", "Between all levels or curves of the two columns", BLOCKS),
    **_within("gaps", "In a table with gaps, on the rows that have both columns", GAPS),
    **_within("time", "In a time series", TIME),
    **_within("batches", "Between environments", BATCHES),
    **_within("experiments", "Where the targets of interventions are known", EXPERIMENTS),
    "loading.second": "How much the effect follows the second factor",
    "loading.first": "How much the effect follows the leading factor",
    "loading.mean_correlation": "How much it correlates with the other columns on average",
    "levels.unordered": "Whether the effect's levels have no order",
    "levels.count": "How many distinct values it has",
    "levels.commonest": "The share of its commonest value",
    "levels.entropy": "The entropy of its levels, if they are few",
    "levels.unevenness": "Whether their counts are more even than chance, as in a designed experiment",
    "table.second_factor": "The share of the table's variance along the second factor",
    "table.first_factor": "The share along the leading factor",
    "table.factor_kurtosis": "The leading factor's kurtosis, which is low if it separates populations",
    "table.factor_skewness": "The size of its skewness",
}
"""TACTIC+ reads these too. Those of gaps, time, batches and experiments are 0 where they do not apply."""

STATISTICS: Group = PLAIN | FURTHER
NAMES = tuple(STATISTICS)
