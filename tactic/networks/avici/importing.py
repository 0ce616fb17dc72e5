"""Load a checkpoint of the avici package, such as the published scm-v0, into our network."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import equinox as eqx
import jax
import numpy as np

from tactic.errors import InputError, UnavailableError
from tactic.networks.avici.layers import Dense, Norm, NormedDense
from tactic.networks.avici.network import Avici, AviciNetwork
from tactic.networks.avici.unpickling import read_parameters

HUB_MODEL, HUB_REPOSITORY = "scm-v0", "larslorch/avici"
HUB_FILES = ("kwargs.json", "checkpoint_0300000.pkl")


def published_files(source: str) -> list[Path]:
    """Return the settings and the weights of `scm-v0`, or of the latest checkpoint in a folder."""
    if source == HUB_MODEL:
        return _download()
    settings, weights = Path(source) / HUB_FILES[0], sorted(Path(source).glob("*.pkl"))
    if not (settings.is_file() and weights):
        raise UnavailableError(f"{source} is not a folder with AVICI's {HUB_FILES[0]} and a .pkl checkpoint")
    return [settings, weights[-1]]


def files_to_identify(source: str) -> list[Path]:
    """Return the files that identify a checkpoint. `scm-v0` has none, so that planning downloads nothing."""
    return [] if source == HUB_MODEL else published_files(source)


def _download() -> list[Path]:
    advice = f"or give a folder that holds {' and '.join(HUB_FILES)} from {HUB_REPOSITORY}"
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise UnavailableError(
            f"AVICI's {HUB_MODEL} weights need the `hub` extra: install it, {advice}"
        ) from None
    try:
        return [Path(hf_hub_download(HUB_REPOSITORY, name, subfolder=HUB_MODEL)) for name in HUB_FILES]
    except Exception as error:  # The hub's errors share no base class with those of its HTTP client.
        # The library words a refusal as a fault of the connection, and keeps the real answer as the cause.
        response = getattr(error.__cause__ or error, "response", None)
        if (status := getattr(response, "status_code", None)) in (401, 403, 404):
            raise UnavailableError(
                f"Hugging Face refused AVICI's {HUB_MODEL} weights (HTTP {status}): "
                f"use a network or an account that may read them, {advice}"
            ) from error
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise UnavailableError(
            f"cannot download AVICI's {HUB_MODEL} weights from Hugging Face ({cause}): try again, {advice}"
        ) from error


def import_avici(source: str, like: Avici) -> tuple[Avici, AviciNetwork]:
    """Read the checkpoint's network. `like` gives the settings that only concern further training."""
    settings, weights = published_files(source)
    backbone, parameters = _architecture(settings, like), read_parameters(weights)
    shapes = eqx.filter_eval_shape(lambda: backbone.build(jax.random.key(0)))
    names = _haiku_names(shapes)
    leaves, structure = jax.tree.flatten(shapes)
    if len(parameters) != len(leaves):
        raise InputError(
            f"{weights} does not fit {settings}: it has {len(parameters)} arrays, not {len(leaves)}"
        )
    arrays = []
    for leaf in leaves:
        name = f"BaseModel/{names[id(leaf)]}"
        stored = parameters.get(name)
        if stored is None or stored.shape != (leaf.shape or (1, 1, 1)) or not np.isfinite(stored).all():
            raise InputError(f"{weights} does not fit {settings}: {name} is missing, misshapen or not finite")
        arrays.append(jax.device_put(stored.reshape(leaf.shape)))
    return backbone, jax.tree.unflatten(structure, arrays)


def _architecture(path: Path, like: Avici) -> Avici:
    """A setting that the file leaves out is the published network's, as in the avici package."""
    try:
        stored = json.loads(path.read_bytes())["neural_net_kwargs"]
        theirs = stored.get("model_kwargs", stored)
        if theirs.get("ln_axis", -1) != -1:
            raise ValueError("only ln_axis -1 is supported")
        return replace(
            like,
            blocks=2 * int(theirs.get("layers", Avici.blocks // 2)),
            width=(width := int(theirs.get("dim", Avici.width))),
            heads=int(theirs.get("num_heads", Avici.heads)),
            head_size=int(theirs.get("key_size", Avici.head_size)),
            hidden=int(theirs.get("widening_factor", Avici.hidden / Avici.width) * width),
            dropout=float(theirs.get("dropout", Avici.dropout)),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} does not describe an AVICI network: {error}") from error


def _haiku_names(network: AviciNetwork) -> dict[int, str]:
    """Each leaf's name, by its id. Haiku numbers the modules of each kind in the order of their first use."""
    names = {id(network.log_temperature): "learned_temp", id(network.bias): "final_matrix_bias"}
    used: Counter[str] = Counter()

    def next_name(kind: str) -> str:
        used[kind] += 1
        return kind if used[kind] == 1 else f"{kind}_{used[kind] - 1}"

    def name_norm(norm: Norm) -> None:
        module = next_name("layer_norm")
        names.update({id(norm.scale): f"{module}/scale", id(norm.offset): f"{module}/offset"})

    def name_dense(dense: Dense, module: str | None = None) -> None:
        module = module or next_name("linear")
        names.update({id(dense.weight): f"{module}/w", id(dense.bias): f"{module}/b"})

    def name_both(layer: NormedDense, module: str | None = None) -> None:
        name_norm(layer.norm)
        name_dense(layer.dense, module)

    name_dense(network.embed)
    for block in network.blocks:
        attention = next_name("multi_head_attention")
        for part in ("query", "key", "value"):
            name_both(getattr(block, part), f"{attention}/{part}")
        name_dense(block.mix, f"{attention}/linear")
        name_both(block.widen)
        name_dense(block.narrow)
    name_norm(network.norm)
    name_both(network.cause)
    name_both(network.effect)
    return names
