"""What a plug-in imports: the protocol of each kind of part, and the types that parts take and return."""

from tactic.datasets.instance import DataSource, Instance
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.noise import Noise
from tactic.errors import InputError
from tactic.fitting.fitter import Fits
from tactic.graphs.knowledge import Knowledge
from tactic.graphs.random import GraphSampler
from tactic.methods.discovery import Discovery, Method
from tactic.networks.backbone import Backbone, Network
from tactic.search.score import Alignment
from tactic.tables.table import Environments, Table

__all__ = [
    "Alignment",
    "Backbone",
    "DataSource",
    "Discovery",
    "Environments",
    "Fits",
    "GraphSampler",
    "InputError",
    "Instance",
    "Knowledge",
    "Mechanism",
    "Method",
    "Network",
    "Noise",
    "Table",
]
