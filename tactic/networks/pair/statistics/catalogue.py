"""The name of each pair statistic, in the order in which they are computed, and what it reveals.

Cell (i, j) describes the edge i -> j, so i is called the cause and j the effect. `NAMES.index(name)` is a
statistic's place on the last axis. The other modules of this package compute them, and a checkpoint
names those that its network reads.
"""

from itertools import product
from typing import TypeAlias

Group: TypeAlias = dict[str, str]


def within(context: str, meaning: str, group: Group) -> Group:
    """Return `group` as it is measured in one `context`, whose `meaning` leads each description."""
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
    **within("pair", "The two columns alone", _rank_moments(4)),
    **within("linear", "On the values", LINEAR),
    **within("ranked", "On normal scores", LINEAR),
    **within("additive", "In an additive model of the effect on all other columns", ADDITIVE),
    **within("line", "In a straight fit of the effect on the cause", BIVARIATE),
    **within("curve", "In a curved fit of the effect on the cause", BIVARIATE),
    **within("ranked_line", "In a straight fit on normal scores", BIVARIATE),
    **within("linear_residual", "After linear fits on all other columns", RESIDUALS),
    **within("additive_residual", "After additive fits on all other columns", RESIDUALS),
    "interaction.in_effect": "Whether the cause acts on the effect in a product with a third column",
    "interaction.in_third": "Whether the product of the two acts on a third column, as in a collider",
    **within("shape", "Of the effect", SHAPE),
    **within("linear_noise", "Of the effect's linear residual", SHAPE),
    **within("additive_noise", "Of the effect's additive residual", SHAPE),
    **within("ties", "Of the effect", TIES),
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
    **within("innovation", "between what is new in each row", LINEAR | _rank_moments(2)),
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
    **within("factor", "Telling a link from a common factor", FACTORS),
    **within("stepwise", "In a stepwise regression of the effect", STEPWISE),
    **within("tail", "In the extreme rows", TAILS),
    **within("block", "Between all levels or curves of the two columns", BLOCKS),
    **within("gaps", "In a table with gaps, on the rows that have both columns", GAPS),
    **within("time", "In a time series", TIME),
    **within("batches", "Between environments", BATCHES),
    **within("experiments", "Where the targets of interventions are known", EXPERIMENTS),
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

LIMITS: Group = {
    "partial_correlation": "the least partial correlation in the rows where one such column is off its limit",
    "significance": "how far that exceeds chance",
    "drop": "how far it falls short of the one in all rows",
    "pile": "the share of the effect's own rows that are at a limit",
}

OVER_LAGS: Group = {
    "strongest": "the effect's strongest correlation with the cause at any delay",
    "significance": "how far that exceeds chance",
    "lag": "the delay at which it is found",
    "all_lags": "how far the correlations at all delays together exceed chance",
    "first": "the correlation at a delay of one step",
    "second": "the correlation at a delay of two",
    "at_usual_lag": "how far it exceeds chance at the delay that is strongest in the whole table",
    "curved_at_usual_lag": "the same for the cause's square",
    "usual_lag_share": "how much of the table's evidence lies at that delay",
    "curved_significance": "how far the strongest with the cause's square exceeds chance",
}
DELAYED_TERMS: Group = {
    **OVER_LAGS,
    "product_significance": "the same for a product of the cause's last value with another column's",
    "entry": "the evidence with which the cause's delayed terms entered",
    "terms": "how many of them did",
    "explained": "how well the regression predicts the effect",
}
SAME_ROW: Group = {
    "partial_correlation": "what the cause adds without any delay",
    "significance": "how far that exceeds chance",
    "curved_significance": "how far its square does",
}
ECHOES: Group = {
    **OVER_LAGS,
    "same_row": "the correlation without delay",
    "first_three": "the sum over the first three delays, which an effect that is spread out builds up",
    "size": "whether a large surprise in the cause comes before one in the effect",
}
LEVELS: Group = {
    "significance": "how far the correlation exceeds chance, allowing for memory",
    "slow_correlation": "the correlation of the means over eight rows",
    "lead": "how much more the effect follows the cause by one step than the reverse",
    "later_lead": "the same by three steps",
    "slow_lead": "the same for the means over eight rows",
}
COURSES: Group = {
    "trend": "how much of it a smooth trend explains",
    "season": "how much of the rest the seasons explain",
    **{f"memory_{lag}": f"its autocorrelation at lag {lag}, beyond those" for lag in (1, 2, 4, 8)},
    "unchanged": "how often it repeats its last value",
    "one_way": "whether it moves mostly one way, as a running total does",
    "step_skew": "whether it rises faster than it falls",
}
CLOCK: Group = {
    "run_length": "the rows of a typical run",
    "max_lag": "the longest delay that the regressions allow",
    "uneven": "the share of its steps that are longer or shorter than usual",
    "regressors": "the number of regressors for its trends and seasons",
}
PAST: Group = {
    **within("past", "In a stepwise regression of normal scores on the past", DELAYED_TERMS),
    **within("past_values", "In the same on the values", DELAYED_TERMS),
    **within("past_and_present", "In one that may also take the same row", DELAYED_TERMS),
    **within("present", "In that regression", SAME_ROW),
    **within("echo", "Between what each column's own past does not predict", ECHOES),
    **within("surprise", "Between what the whole past does not predict", LINEAR),
    **within("level", "Without trends and seasons", LEVELS),
    **within("course", "Of the effect through time", COURSES),
    **within("clock", "Of the series", CLOCK),
}
"""These are 0 for independent rows."""

RULES: Group = {
    "ruled_out": "whether the edge is ruled out",
    "required": "whether it is required",
    "exogenous": "whether nothing causes the effect",
    "open_share": "the share of the columns that may cause the effect",
}
REGRESSION: Group = {
    "partial_correlation": "what the cause's line adds",
    "significance": "how far that exceeds chance",
    "gain": "how far its line and its curves together do",
}
KNOWN: Group = {
    **within("known", "By the user's knowledge", RULES),
    **within("allowed", "In an additive model of the effect on all that may cause it", REGRESSION),
    **within("earlier", "In one on the columns that it cannot cause", REGRESSION),
    **within("exogenous", "In one on the exogenous columns, where any dependence is an effect", REGRESSION),
}
"""These are 0 without knowledge."""

STATISTICS: Group = (
    PLAIN | FURTHER | within("limit", "Where columns pile up at a limit", LIMITS) | PAST | KNOWN
)
NAMES = tuple(STATISTICS)
