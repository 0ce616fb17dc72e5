"""The name of each input of the combiner, in the order in which they are computed, and what it reveals.

They are the prior's answers, the pair statistics of `catalogue.py`, and what the search adds.
"""

from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.catalogue import Group, within

ANSWERS: Group = {
    "edge": "its log-odds of i -> j against no edge",
    "hidden": "its log-odds of a hidden cause that the pair shares with few other columns",
    "factor": "its log-odds of a hidden cause that the pair shares with many",
    "feedback": "its log-odds that a link runs both ways",
    "delayed": "its log-odds that the edge has a delay",
}
"""A network gives the first one, two or all of these."""

VIEWS = (
    "linear_gaussian",
    "linear",
    "gaussian",
    "additive_noise",
    "uneven_noise",
    "ranks_gaussian",
    "ranks_uneven_noise",
)
POSTERIOR: Group = {
    "edge": "the edge's posterior log-odds",
    "order": "whether the cause comes before the effect",
    "gain": "the evidence that the cause adds to the effect's other parents",
}
FREEDOMS: Group = {
    "noise_when_linear": "noise of any shape, in a linear model",
    "curves": "curves and products",
    "noise": "noise of any shape, in a curved model",
    "spread": "a spread that follows a parent",
    "ranks": "taking ranks",
    "noise_on_ranks": "noise of any shape and spread, on ranks",
}
REGRESSIONS: Group = {
    **{
        f"{view}.{name}": f"In the view {view}: {reveals}"
        for name, reveals in POSTERIOR.items()
        for view in VIEWS
    },
    "search.candidate": "Whether the search could choose the cause as a parent",
    **within("parents_residual", "After fits on the likeliest parents", catalogue.RESIDUALS),
    "parents_residual.correlation": "The size of the correlation between the two residuals",
    **within("effect_gains", "The effect's evidence for", FREEDOMS),
    **within("parents_noise", "Of the effect's residual", catalogue.SHAPE),
    **within("table_gains", "The whole table's evidence for", FREEDOMS),
    "search.exact": "Whether the search summed over all orders",
    "search.disagreement": "How far its chains disagree",
}
COUNTS: Group = {
    **within("counts", "In the view of counts", POSTERIOR),
    "counts.present": "Whether the table has that view",
}
WEAK_CAUSES: Group = {
    "partial_correlation": "what the cause adds",
    "significance": "how far that exceeds chance",
    "curved_significance": "how far its square does",
    "scaling_significance": "how far it scales what the parents do",
    "shared_significance": "how far it exceeds chance given noise that the effect shares with other columns",
    "unevenness": "how much the weights of the effect's rows differ",
}

INPUTS: Group = {
    **within("prior", "From the prior", ANSWERS),
    **REGRESSIONS,
    **COUNTS,
    **within(
        "weak", "Once the likeliest parents are fitted well, with noisier rows weighted down", WEAK_CAUSES
    ),
    **catalogue.STATISTICS,
}
NAMES = tuple(INPUTS)
