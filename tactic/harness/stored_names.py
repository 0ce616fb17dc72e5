"""Keep stored records current although parts have been renamed, or have gained settings.

A job's key is a digest of its settings as they were spelled when its parts first appeared. Records are shown
in today's spelling, in which every `_target_` can be imported. This module translates both ways.
"""

from typing import Any

PREFIX = "tactic.parts."

LATER_SETTINGS: dict[str, dict[str, Any]] = {
    "Refinement": {"proposal": "single_edge"},
    "Sicl": {"pooling": "max"},
    "Tactic": {"weighting": "equal", "frequency_weight": 0},
}
"""By part, the settings that its YAML file gained later, with the values that earlier jobs had in effect."""

FIRST_PATHS = {
    "Adaptation": "tactic.methods.plus.adaptation.Adaptation",
    "Avici": "tactic.learning.avici.Avici",
    "BOSS": "tactic.methods.baselines.boss.BOSS",
    "Bayes": "tactic.fitting.bayes.Bayes",
    "CAM": "tactic.methods.baselines.cam.CAM",
    "Chebyshev": "tactic.data.mechanisms.chebyshev.Chebyshev",
    "DirectLiNGAM": "tactic.methods.baselines.direct_lingam.DirectLiNGAM",
    "EdgeListFile": "tactic.methods.seeds.EdgeListFile",
    "EmptyGraph": "tactic.methods.baselines.controls.EmptyGraph",
    "ErdosRenyi": "tactic.graphs.random.ErdosRenyi",
    "Evidence": "tactic.search.evidence.Evidence",
    "ExpertNetwork": "tactic.data.benchmarks.ExpertNetwork",
    "GCastle": "tactic.methods.baselines.gcastle.GCastle",
    "GES": "tactic.methods.baselines.ges.GES",
    "Gam": "tactic.fitting.gam.Gam",
    "Gaussian": "tactic.data.noise.Gaussian",
    "Generation": "tactic.fitting.sampling.Generation",
    "Independent": "tactic.data.independent.Independent",
    "Laplace": "tactic.data.noise.Laplace",
    "Likelihood": "tactic.search.likelihood.Likelihood",
    "LinearFitter": "tactic.fitting.linear.Linear",
    "LinearMechanism": "tactic.data.mechanisms.linear.Linear",
    "Mixture": "tactic.data.shift.Mixture",
    "NoGAM": "tactic.methods.baselines.nogam.NoGAM",
    "Notears": "tactic.methods.notears.Notears",
    "OrderSearch": "tactic.search.posterior.OrderSearch",
    "PC": "tactic.methods.baselines.pc.PC",
    "Pair": "tactic.learning.pair.Pair",
    "Plateau": "tactic.learning.plateau.Plateau",
    "Pretrained": "tactic.methods.pretrained.Pretrained",
    "PretrainedAvici": "tactic.methods.avici_pretrained.PretrainedAvici",
    "PretrainingStage": "tactic.methods.plus.recipe.Lesson",
    "PyGam": "tactic.fitting.real_pygam.PyGam",
    "R2": "tactic.search.r2.R2",
    "RESIT": "tactic.methods.baselines.resit.RESIT",
    "RandomFourier": "tactic.data.mechanisms.rff.RandomFourier",
    "RandomGraph": "tactic.methods.baselines.controls.RandomGraph",
    "Recipe": "tactic.methods.plus.recipe.Recipe",
    "Refinement": "tactic.search.refinement.Refinement",
    "SCORE": "tactic.methods.baselines.score.SCORE",
    "Sachs": "tactic.data.benchmarks.Sachs",
    "Same": "tactic.data.shift.Same",
    "ScaleFree": "tactic.graphs.random.ScaleFree",
    "Search": "tactic.methods.plus.survey.Search",
    "Sicl": "tactic.learning.sicl.Sicl",
    "SortRegress": "tactic.methods.baselines.sort_regress.SortRegress",
    "Spearman": "tactic.methods.baselines.controls.Spearman",
    "Static": "tactic.methods.static.Static",
    "Stress": "tactic.data.stress.Stress",
    "SupergraphStudy": "tactic.methods.supergraph.SupergraphStudy",
    "Swap": "tactic.data.shift.Swap",
    "SynTReN": "tactic.data.benchmarks.SynTReN",
    "Synthetic": "tactic.data.synthetic.Synthetic",
    "Tactic": "tactic.methods.tactic.Tactic",
    "TacticPlus": "tactic.methods.plus.method.TacticPlus",
    "Training": "tactic.learning.training.Training",
    "Uniform": "tactic.data.noise.Uniform",
    "WarmStart": "tactic.methods.warm_start.WarmStart",
    "Wasserstein": "tactic.search.wasserstein.Wasserstein",
}
"""The paths by which the first release named its parts. Later parts were stored under their bare names."""

_NAMES = {path: name for name, path in FIRST_PATHS.items()}


def as_keyed(settings: Any) -> Any:
    """Return today's settings as they go into a job's key."""
    if isinstance(settings, list):
        return [as_keyed(item) for item in settings]
    if not isinstance(settings, dict):
        return settings
    keyed = {key: as_keyed(value) for key, value in settings.items()}
    target = str(settings.get("_target_"))
    if target.startswith(PREFIX):
        name = target.removeprefix(PREFIX)
        keyed["_target_"] = FIRST_PATHS.get(name, name)
        for key, earlier in LATER_SETTINGS.get(name, {}).items():
            if key in settings and settings[key] == earlier:
                del keyed[key]
    return keyed


def as_current(stored: dict[str, Any]) -> dict[str, Any]:
    """Respell one JSON object of a record, if it is a part, as the same job would have it today.

    This is an `object_hook` for `json.loads`, which calls it on every object, at any depth.
    """
    if isinstance(target := stored.get("_target_"), str):
        name = _NAMES.get(target) or target.removeprefix(PREFIX)
        if "." not in name:
            stored["_target_"] = PREFIX + name
            for key, earlier in LATER_SETTINGS.get(name, {}).items():
                stored.setdefault(key, earlier)
    return stored
