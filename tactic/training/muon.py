"""The Muon optimiser, for any backbone."""

from dataclasses import dataclass
from typing import Any

import jax
import optax

from tactic.networks.backbone import Backbone


@dataclass(frozen=True)
class WithMuon:
    """This trains a backbone with Muon, which learns more in a step than Adam but compiles slowly."""

    backbone: Backbone

    def __getattr__(self, name: str) -> Any:
        return getattr(self.backbone, name)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        """Return Muon for the weight matrices, and Adam for the other parameters."""

        def axes(path: Any, leaf: jax.Array) -> Any:
            is_matrix = jax.tree_util.keystr(path).endswith("weight") and leaf.ndim > 1 and leaf.shape[-1] > 3
            return optax.contrib.MuonDimensionNumbers(leaf.ndim - 2, leaf.ndim - 1) if is_matrix else None

        muon = optax.contrib.muon(
            learning_rate,
            weight_decay=0.05,
            consistent_rms=0.2,
            muon_weight_dimension_numbers=lambda weights: jax.tree.map_with_path(axes, weights),
        )
        return optax.chain(optax.clip_by_global_norm(1.0), muon)
