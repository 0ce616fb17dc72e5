"""Checkpoints: safetensors files that name their backbone and hold nothing executable."""

import dataclasses
import functools
import importlib
import json
from pathlib import Path
from typing import Any

import equinox as eqx
import jax
import numpy as np
import safetensors.numpy

from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.networks.backbone import Backbone, Network
from tactic.networks.checkpoint_header import FORMAT_VERSION, SHIPPED, read_header

# A file chooses among these, and can name no other code.
BACKBONE_MODULES = {
    "Avici": "tactic.networks.avici.network",
    "Sicl": "tactic.networks.sicl.network",
    "Pair": "tactic.networks.pair.backbone",
    "Combiner": "tactic.networks.pair.backbone",
    "Prior": "tactic.networks.pair.backbone",
}
ONE_FAMILY = ("stand_in", "linear_only", "chebyshev_only")
"""Networks for studying shift. They serve only where `init` names them."""
BY_NAME = {name: SHIPPED / f"{name}.safetensors" for name in (*ONE_FAMILY, "deep_avici")}


def save_arrays(path: Path, tree: Any, header: dict[str, Any]) -> None:
    """Store the arrays of a pytree under their paths, with a JSON header."""
    leaves = jax.tree.leaves_with_path(eqx.filter(tree, eqx.is_array))
    arrays = {jax.tree_util.keystr(where): np.array(leaf, order="C") for where, leaf in leaves}
    metadata = {"tactic": json.dumps({"format_version": FORMAT_VERSION, **header})}
    write_atomically(path, safetensors.numpy.save(arrays, metadata))


def load_arrays(path: Path, like: Any) -> Any:
    """Return `like`, with each array (or shape of one) replaced by the stored one."""
    arrays = safetensors.numpy.load_file(path)

    def stored(where: Any, leaf: Any) -> Any:
        if not hasattr(leaf, "shape"):
            return leaf
        name = jax.tree_util.keystr(where)
        if name not in arrays or arrays[name].shape != leaf.shape:
            raise InputError(f"{path} does not fit its backbone: {name} is missing or has another shape")
        return jax.device_put(arrays[name].astype(leaf.dtype))

    return jax.tree.map_with_path(stored, like)


def _describe(backbone: Any) -> dict[str, Any]:
    return {"backbone": type(backbone).__name__, "settings": dataclasses.asdict(backbone)}


def _backbone_in(path: Path, like: Backbone | None = None) -> Backbone:
    header = read_header(path)
    try:
        name, kind = header["backbone"], type(like)
        if like is None or kind.__name__ != name:
            kind = getattr(importlib.import_module(BACKBONE_MODULES[name]), name)
        settings = {key: tuple(v) if isinstance(v, list) else v for key, v in header["settings"].items()}
        backbone: Any = kind(**settings)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} holds no backbone that TACTIC knows; for one of your own, give plugins= and backbone="
        ) from error
    return backbone


def save_checkpoint(path: Path, backbone: Backbone, network: Network, **notes: Any) -> None:
    """Write a network with its backbone's settings, and with `notes` in the header."""
    save_arrays(path, network, _describe(backbone) | notes)


def load_checkpoint(path: Path, like: Backbone | None = None) -> tuple[Backbone, Network]:
    """Read a backbone and its network. A user's own backbone is read only if `like` is of its class."""
    backbone = _backbone_in(path, like)
    return backbone, load_arrays(path, _shapes(backbone))


@functools.cache
def _shapes(backbone: Backbone) -> Network:
    return eqx.filter_eval_shape(lambda: backbone.build(jax.random.key(0)))


def named_checkpoint(name: str) -> Path:
    """Return the shipped checkpoint of this name, or else the file."""
    shipped = SHIPPED / f"{name}.safetensors"
    return shipped if shipped.is_file() else Path(name).expanduser()


def shipped_checkpoint(backbone: Backbone, any_size: bool = False) -> Path | None:
    """Return the checkpoint in the package for this backbone, if there is one."""
    other_size = None
    for path in sorted({*SHIPPED.glob("*.safetensors")} - {BY_NAME[name] for name in ONE_FAMILY}):
        if (held := _backbone_in(path)) == backbone:
            return path
        if any_size and type(held) is type(backbone):
            other_size = other_size or path
    return other_size
