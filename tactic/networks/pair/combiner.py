"""A small pair network that corrects given edge probabilities in the light of further statistics."""

from dataclasses import dataclass

import equinox as eqx
import jax
import numpy as np
from scipy.special import expit

from tactic.arrays import Floats
from tactic.networks.pair.backbone import Pair
from tactic.networks.pair.network import PairNetwork, exclusive_logits

LOG_ODDS_SCALE = 3.0


def scaled_log_odds(logits: Floats) -> Floats:
    """(d, d) logits -> (d, d, 1): the scaled log-odds of each edge against no edge between the two."""
    edge = expit(logits)
    neither = np.maximum(expit(-logits) - edge.T, 0)
    return np.log((edge + 1e-6) / (neither + 1e-6))[..., None] / LOG_ODDS_SCALE


class CombinerNetwork(eqx.Module):
    correction: PairNetwork

    def __call__(self, inputs: jax.Array, key: jax.Array | None = None) -> jax.Array:
        """(d, d, inputs), the `scaled_log_odds` to correct first -> (d, d) logits."""
        return exclusive_logits(LOG_ODDS_SCALE * inputs[..., 0] + self.correction.against_no_edge(inputs))


@dataclass(frozen=True)
class Combiner(Pair):
    """Its inputs come from a search or an adapted network, so it cannot encode a data set by itself."""

    inputs: int = 1

    def build(self, key: jax.Array) -> CombinerNetwork:  # type: ignore[override]
        return CombinerNetwork(PairNetwork(self.inputs, self.width, self.depth, key))
