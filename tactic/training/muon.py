"""The Muon optimiser, for any backbone."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax

from tactic.networks.backbone import Backbone


@dataclass(frozen=True)
class WithMuon:
    """A backbone under the Muon optimiser: it learns more per step than Adam, but takes longer to compile."""

    backbone: Backbone

    def __getattr__(self, name: str) -> Any:
        return getattr(self.backbone, name)

    def optimiser(self, learning_rate: optax.Schedule) -> optax.GradientTransformation:
        return muon(learning_rate, in_stacks=jax.default_backend() != "cpu")


def muon(learning_rate: optax.ScalarOrSchedule, in_stacks: bool) -> optax.GradientTransformation:
    """`in_stacks` gives the same updates from fewer kernels: a GPU would spend its time starting them."""

    def axes(path: Any, leaf: jax.Array) -> Any:
        is_matrix = path[0].key.is_matrix if in_stacks else _kind(path, leaf).is_matrix
        return optax.contrib.MuonDimensionNumbers(leaf.ndim - 2, leaf.ndim - 1) if is_matrix else None

    update = optax.contrib.muon(
        learning_rate,
        weight_decay=0.05,
        consistent_rms=0.2,
        muon_weight_dimension_numbers=lambda weights: jax.tree.map_with_path(axes, weights),
    )
    clipped = optax.chain(optax.clip_by_global_norm(1.0), update)
    return _on_stacks(clipped) if in_stacks else clipped


class _Kind(NamedTuple):
    is_matrix: bool
    shape: tuple[int, ...]


def _kind(path: Any, leaf: jax.Array) -> _Kind:
    is_matrix = jax.tree_util.keystr(path).endswith("weight") and leaf.ndim > 1 and leaf.shape[-1] > 3
    return _Kind(is_matrix, leaf.shape)


def _stacks(tree: Any) -> dict[_Kind, jax.Array]:
    alike = defaultdict(list)
    for path, leaf in jax.tree.leaves_with_path(tree):
        alike[_kind(path, leaf)].append(leaf)
    return {kind: jnp.stack(leaves) for kind, leaves in alike.items()}


def _on_stacks(optimiser: optax.GradientTransformation) -> optax.GradientTransformation:
    def update(gradient: Any, state: Any, weights: Any = None) -> tuple[Any, Any]:
        updates, state = optimiser.update(_stacks(gradient), state, _stacks(weights))
        in_turn = {kind: iter(stack) for kind, stack in updates.items()}
        return jax.tree.map_with_path(lambda path, leaf: next(in_turn[_kind(path, leaf)]), gradient), state

    return optax.GradientTransformation(lambda weights: optimiser.init(_stacks(weights)), update)
