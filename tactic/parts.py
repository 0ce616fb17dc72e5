"""What a plug-in imports, and what a `_target_` names.

The protocol of each kind of part is here, with the types that parts take and return. So is each of TACTIC's
own parts, as in `_target_: tactic.parts.Pair`, under a name that stays when its class moves. A part is
imported on first use, since some need libraries that take seconds to load.
"""

from pkgutil import resolve_name
from typing import Any

from tactic.datasets.instance import DataSource, Instance, KnownEffect
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.noise import Noise
from tactic.errors import InputError
from tactic.fitting.fitter import Fits
from tactic.fitting.sampling import Generator
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import GraphSampler
from tactic.methods.discovery import Discovery, Method
from tactic.networks.backbone import Backbone, Network, NetworkWithInputLoss, NetworkWithLoss
from tactic.search.acceptance import Acceptance
from tactic.search.moves import Move, ParentSets, Proposal
from tactic.search.score import Alignment
from tactic.search.selection import Selection
from tactic.tables.table import Environments, Table, Time
from tactic.training.weighting import Weighting

__all__ = [
    "Acceptance",
    "Alignment",
    "Backbone",
    "DataSource",
    "Delays",
    "Discovery",
    "Environments",
    "Fits",
    "Generator",
    "GraphSampler",
    "InputError",
    "Instance",
    "Knowledge",
    "KnownEffect",
    "Mechanism",
    "Method",
    "Move",
    "Network",
    "NetworkWithInputLoss",
    "NetworkWithLoss",
    "Noise",
    "ParentSets",
    "Proposal",
    "Selection",
    "Table",
    "Time",
    "Weighting",
]

BUILT_IN = {
    "Adaptation": "tactic.methods.plus.adaptation:Adaptation",
    "Avici": "tactic.networks.avici.network:Avici",
    "BOSS": "tactic.methods.baselines.equivalence.boss:BOSS",
    "Batches": "tactic.datasets.simulated.batches:Batches",
    "Bayes": "tactic.fitting.bayes:Bayes",
    "CAM": "tactic.methods.baselines.additive.cam:CAM",
    "Case": "tactic.datasets.real.cases:Case",
    "CategoricalGES": "tactic.methods.baselines.equivalence.categorical_ges:CategoricalGES",
    "Chebyshev": "tactic.datasets.simulated.mechanisms.chebyshev:Chebyshev",
    "ChiSquarePC": "tactic.methods.baselines.equivalence.pc:ChiSquarePC",
    "Confounded": "tactic.datasets.simulated.confounded:Confounded",
    "DirectLiNGAM": "tactic.methods.baselines.direct_lingam:DirectLiNGAM",
    "EdgeListFile": "tactic.methods.seeds:EdgeListFile",
    "EmptyGraph": "tactic.methods.baselines.controls:EmptyGraph",
    "ErdosRenyi": "tactic.graphs.random:ErdosRenyi",
    "Evidence": "tactic.search.evidence:Evidence",
    "ExpertNetwork": "tactic.datasets.real.benchmarks:ExpertNetwork",
    "FCI": "tactic.methods.baselines.equivalence.fci:FCI",
    "FLOP": "tactic.methods.baselines.equivalence.flop:FLOP",
    "GCastle": "tactic.methods.baselines.gcastle:GCastle",
    "GES": "tactic.methods.baselines.equivalence.ges:GES",
    "GIES": "tactic.methods.baselines.equivalence.gies:GIES",
    "Gam": "tactic.fitting.gam:Gam",
    "Gaps": "tactic.datasets.simulated.gaps:Gaps",
    "Gaussian": "tactic.datasets.simulated.noise:Gaussian",
    "Generation": "tactic.fitting.sampling:Generation",
    "Granger": "tactic.methods.baselines.series.granger:Granger",
    "Independent": "tactic.datasets.simulated.independent:Independent",
    "Interventions": "tactic.datasets.simulated.interventions:Interventions",
    "KnownEffects": "tactic.datasets.simulated.known_effects:KnownEffects",
    "Laplace": "tactic.datasets.simulated.noise:Laplace",
    "Likelihood": "tactic.search.likelihood:Likelihood",
    "LinearFitter": "tactic.fitting.linear:Linear",
    "LinearMechanism": "tactic.datasets.simulated.mechanisms.linear:Linear",
    "MissingValuePC": "tactic.methods.baselines.equivalence.pc:MissingValuePC",
    "Mixed": "tactic.datasets.simulated.mixed:Mixed",
    "Mixture": "tactic.datasets.simulated.shift:Mixture",
    "NoGAM": "tactic.methods.baselines.additive.nogam:NoGAM",
    "Notears": "tactic.methods.baselines.notears:Notears",
    "OrderSearch": "tactic.search.posterior:OrderSearch",
    "PC": "tactic.methods.baselines.equivalence.pc:PC",
    "PCMCI": "tactic.methods.baselines.series.pcmci:PCMCI",
    "Pair": "tactic.networks.pair.backbone:Pair",
    "Plateau": "tactic.training.plateau:Plateau",
    "PosteriorTactic": "tactic.methods.posterior_tactic:PosteriorTactic",
    "Pretrained": "tactic.methods.pretrained:Pretrained",
    "PretrainedAvici": "tactic.methods.pretrained:PretrainedAvici",
    "PretrainingStage": "tactic.methods.plus.recipe:PretrainingStage",
    "PyGam": "tactic.fitting.real_pygam:PyGam",
    "R2": "tactic.search.r2:R2",
    "RESIT": "tactic.methods.baselines.additive.resit:RESIT",
    "RandomFourier": "tactic.datasets.simulated.mechanisms.rff:RandomFourier",
    "RandomGraph": "tactic.methods.baselines.controls:RandomGraph",
    "Recipe": "tactic.methods.plus.recipe:Recipe",
    "Refinement": "tactic.search.refinement:Refinement",
    "Rescaled": "tactic.datasets.simulated.rescaled:Rescaled",
    "SCORE": "tactic.methods.baselines.additive.score:SCORE",
    "Sachs": "tactic.datasets.real.benchmarks:Sachs",
    "SachsConditions": "tactic.datasets.real.sachs_conditions:SachsConditions",
    "Same": "tactic.datasets.simulated.shift:Same",
    "ScaleFree": "tactic.graphs.random:ScaleFree",
    "Search": "tactic.methods.plus.search:Search",
    "Series": "tactic.datasets.simulated.series.suite:Series",
    "Sicl": "tactic.networks.sicl.network:Sicl",
    "Simulator": "tactic.datasets.simulated.pretraining.simulator:Simulator",
    "SortRegress": "tactic.methods.baselines.sort_regress:SortRegress",
    "Spearman": "tactic.methods.baselines.controls:Spearman",
    "Static": "tactic.methods.static:Static",
    "Stress": "tactic.datasets.simulated.stress:Stress",
    "SupergraphStudy": "tactic.methods.supergraph:SupergraphStudy",
    "Swap": "tactic.datasets.simulated.shift:Swap",
    "SynTReN": "tactic.datasets.real.benchmarks:SynTReN",
    "Synthetic": "tactic.datasets.simulated.synthetic:Synthetic",
    "Tactic": "tactic.methods.tactic:Tactic",
    "TacticPlus": "tactic.methods.plus.method:TacticPlus",
    "TierRegression": "tactic.methods.baselines.tier_regression:TierRegression",
    "Training": "tactic.training.settings:Training",
    "TrueTiers": "tactic.methods.true_tiers:TrueTiers",
    "Tuebingen": "tactic.datasets.real.tuebingen:Tuebingen",
    "Uniform": "tactic.datasets.simulated.noise:Uniform",
    "VarLiNGAM": "tactic.methods.baselines.series.var_lingam:VarLiNGAM",
    "WarmStart": "tactic.methods.warm_start:WarmStart",
    "Wasserstein": "tactic.search.wasserstein:Wasserstein",
}
"""The module and class behind the name of each of TACTIC's own parts."""


def __getattr__(name: str) -> Any:
    if name not in BUILT_IN:
        raise AttributeError(f"module 'tactic.parts' has no attribute {name!r}")
    return resolve_name(BUILT_IN[name])


def __dir__() -> list[str]:
    return [*__all__, *BUILT_IN]
