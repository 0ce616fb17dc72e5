# /// script
# requires-python = "==3.11.*"
# dependencies = ["avici==1.0.7", "jax==0.6.2", "jaxlib==0.6.2", "igraph<0.12", "pandas<2.3"]
# ///
"""Write the tests' reference files with the real avici package: `uv run scripts/reference_avici.py`."""

import shutil
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from avici import synthetic
from avici.backbone import CheckpointingUpdater, Updater
from avici.model import BaseModel, InferenceModel
from avici.pretrain import AVICIModel
from avici.utils.load import load_checkpoint

REFERENCE = Path(__file__).resolve().parents[1] / "tests" / "reference"
NETWORK = {
    "layers": 2,
    "dim": 6,
    "key_size": 4,
    "num_heads": 2,
    "widening_factor": 2,
    "cosine_temp_init": 2.0,
}
# 0 -> 1 -> 2 -> 3, with 0 -> 2 and 0, 1 -> 3: nodes of none to three parents.
GRAPH = np.triu(np.ones((4, 4), dtype=int), 1)
INSTANCES, ROWS = 400, 200


def write_checkpoint(folder: Path) -> None:
    """A tiny network with random weights, saved by avici's own training code."""
    model = InferenceModel(model_class=BaseModel, model_kwargs=dict(NETWORK))
    updater = Updater(
        net_init=model.net.init,
        loss_fn=model.loss,
        opt=optax.chain(optax.clip_by_global_norm(1.0), optax.lamb(optax.constant_schedule(1e-3))),
        acyclicity_dual_lr=1e-4,
        acyclicity_inner_step=500,
        acyclicity_burnin=50_000,
        acyclicity_warmup=True,
    )
    shutil.rmtree(folder, ignore_errors=True)
    settings = {"inference_model_kwargs": {"acyclicity": None}, "neural_net_kwargs": NETWORK}
    saver = CheckpointingUpdater(updater, folder, save_kwargs=settings)
    state = saver.init(jax.random.PRNGKey(0), np.zeros((5, 3, 2), dtype=np.float32))
    # Fresh norms and biases are all alike, and would hide a mix-up between them.
    rng = np.random.default_rng(0)
    params = jax.tree.map(lambda leaf: leaf + rng.normal(0, 0.2, leaf.shape).astype(np.float32), state.params)
    saver.checkpoint(state._replace(params=params), step=1)


def forward_pass(folder: Path) -> dict[str, Any]:
    state, settings = load_checkpoint(folder)
    model = InferenceModel(model_class=BaseModel, model_kwargs=settings["neural_net_kwargs"])
    rng = np.random.default_rng(1)
    values = (rng.exponential(size=(30, 5)) @ rng.normal(size=(5, 5)) + 7).astype(np.float32)
    predict = AVICIModel(params=state.params, model=model, expects_counts=False)
    return {"values": values, "probabilities": predict(values, shard_if_possible=False)}


def generator_moments() -> dict[str, Any]:
    """The column means and covariances of many data sets on one graph."""
    common = {
        "bias": synthetic.Uniform(-3.0, 3.0),
        "noise": synthetic.Gaussian(),
        "noise_scale": synthetic.Uniform(0.2, 2.0),
    }
    mechanisms = {
        "linear": synthetic.LinearAdditive(param=synthetic.SignedUniform(1.0, 3.0), **common),
        "rff": synthetic.RFFAdditive(synthetic.Uniform(7.0, 10.0), synthetic.Uniform(10.0, 20.0), **common),
    }
    rng, moments = np.random.default_rng(2), {"graph": GRAPH.astype(bool), "rows": np.array(ROWS)}
    for name, mechanism in mechanisms.items():
        tables = [mechanism(rng, GRAPH, ROWS, 0).x_obs[..., 0] for _ in range(INSTANCES)]
        moments[f"{name}_means"] = np.array([table.mean(axis=0) for table in tables], dtype=np.float32)
        moments[f"{name}_covariances"] = np.array([np.cov(table.T) for table in tables], dtype=np.float32)
    return moments


def main() -> None:
    folder = REFERENCE / "avici_checkpoint"
    write_checkpoint(folder)
    np.savez_compressed(REFERENCE / "avici_forward.npz", **forward_pass(folder))
    np.savez_compressed(REFERENCE / "avici_generators.npz", **generator_moments())


if __name__ == "__main__":
    main()
