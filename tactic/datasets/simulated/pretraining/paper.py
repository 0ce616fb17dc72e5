"""The paper's own generators, with settings drawn around those of its experiments."""

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.mechanisms.chebyshev import Chebyshev
from tactic.datasets.simulated.mechanisms.linear import Linear
from tactic.datasets.simulated.mechanisms.mechanism import Mechanism
from tactic.datasets.simulated.mechanisms.rff import RandomFourier
from tactic.datasets.simulated.noise import Gaussian, Laplace, Noise, Uniform
from tactic.datasets.simulated.pretraining.distribution import Rng
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.graphs.random import ErdosRenyi, GraphSampler, ScaleFree

FAMILIES: list[tuple[Mechanism, Noise]] = [
    (RandomFourier(), Gaussian()),
    (Linear(), Uniform()),
    (Chebyshev(), Gaussian()),
]
NOISES: list[Noise] = [Gaussian(), Uniform(), Laplace()]


def draw_as_the_paper(d: int, n: int, rng: Rng) -> Instance:
    """Draw an instance of RFF, Linear or Chebyshev. Most have the noise that the paper gives their family."""
    mechanism, usual_noise = FAMILIES[rng.choice(3, p=[0.5, 0.25, 0.25])]
    per_node = int(rng.choice([1, 2, 3], p=[0.15, 0.2, 0.65] if d < 16 else [0.35, 0.35, 0.3]))
    graph: GraphSampler = ErdosRenyi(per_node) if rng.random() < 0.5 else ScaleFree(per_node)
    if d < 7:
        graph = ErdosRenyi((d - 1) * rng.uniform(0.15, 0.4))
    noise = usual_noise if rng.random() < 0.7 else NOISES[rng.integers(3)]
    return Synthetic(graph, mechanism, noise, d, n)(rng)
