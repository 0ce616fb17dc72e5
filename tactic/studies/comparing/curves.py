"""The groups' mean curves of search and training, on shared axes."""

import pandas as pd

from tactic.errors import InputError
from tactic.studies.comparing.comparison import Comparison
from tactic.studies.comparing.selection import series_name
from tactic.studies.printing.interval_plot import overlay_plot

AXES = {
    "score": ("Search step", "Score"),
    "edges": ("Search step", "Edges"),
    "loss": ("Training step", "Loss"),
    "validation_loss": ("Training step", "Validation loss"),
}


def curves_plot(comparison: Comparison) -> dict[str, bytes]:
    """Draw a panel for each kind of curve that the jobs have kept."""
    panels = {}
    for trace, axes in AXES.items():
        if curves := mean_curves(comparison, trace):
            panels[axes] = curves
    if not panels:
        raise InputError(
            "none of these jobs has a score or loss curve: compare methods that search or train, and in "
            "Python give a store or rows of load_results(store, matrices=True)"
        )
    return overlay_plot(panels)


def mean_curves(comparison: Comparison, trace: str) -> dict[str, pd.Series]:
    """Return each cell's mean curve by its name.

    A score's level differs far more between instances than between methods. So the mean takes only the
    instances on which every group with such a curve has one.
    """
    jobs = comparison.jobs.reindex(columns=["place", "instance", "group", "curves"])
    jobs = jobs[[isinstance(curves, dict) and trace in curves for curves in jobs["curves"]]]
    groups_here = jobs.groupby(["place", "instance"])["group"].transform("nunique")
    shared = jobs[groups_here == jobs.groupby("place")["group"].transform("nunique")]
    means = {}
    for (group, place), own in shared.groupby(["group", "place"], sort=False):
        # Records keep different steps of their curves, and a mean ends with its shortest curve.
        aligned = pd.concat([curves[trace] for curves in own["curves"]], axis=1).sort_index()
        aligned = aligned.interpolate(method="index", limit_area="inside").dropna()
        means[group, comparison.places.index(place)] = aligned.mean(axis=1)
    return {
        series_name(comparison.question.axes, (*comparison.groups[group], comparison.places[place])): mean
        for (group, place), mean in sorted(means.items())
    }
