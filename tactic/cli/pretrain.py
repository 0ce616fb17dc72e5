"""`tactic pretrain`."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import joblib
from omegaconf import DictConfig, OmegaConf

from tactic.arrays import Floats
from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.config import build_method, compose, hydra_values, resolved
from tactic.harness.identity import digest
from tactic.harness.parts import build, checked
from tactic.harness.plugins.code import load_code
from tactic.harness.usage import check_usage, read_paths
from tactic.progress import showing_progress

EXAMPLES = """examples:
  tactic pretrain out=weights                           rebuild the networks of TACTIC+
  tactic pretrain out=weights pretrain.prior.width=128  a larger prior
  tactic discover table.csv --out DIR method.weights=weights

  tactic pretrain out=weights method=tactic             rebuild the AVICI checkpoint that TACTIC starts from
  tactic pretrain out=weights method=tactic backbone=pair +pretrain=stand_in
  tactic pretrain out=weights method=static shift=mixed backbone=sicl
  tactic discover table.csv --out DIR method=tactic init=weights/avici.safetensors

A stopped run goes on where it was when the same command is given again."""
_DECIDING = ("method", "scale", "+experiment", "plugins", "hydra.searchpath")


def main(argv: list[str]) -> int:
    """Run the command, and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="tactic pretrain",
        description="Train on simulations: TACTIC+'s networks, TACTIC's warm start, or a static model.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "overrides", nargs="*", help="out=DIR, seed=N, and settings under pretrain and method"
    )
    overrides = parser.parse_args(argv).overrides
    cfg = compose([*_recipe(overrides), *overrides])
    if not OmegaConf.is_interpolation(cfg, "out") and cfg.out is None:
        raise InputError("name the folder for the weights: out=DIR")
    read = read_paths(cfg, ["method", "pretrain", "data", "seed", "out", "plugins", "scale"])
    if warning := check_usage(overrides, cfg, read):
        print(f"tactic: warning: {warning}", file=sys.stderr)
    try:
        with hydra_values(cfg), showing_progress():
            for path, losses in _train(cfg, checked(cfg.seed, int, "seed"), Path(str(cfg.out)).expanduser()):
                print(f"{path}: training loss {losses[-(len(losses) // 10 + 1) :].mean():.4f}", flush=True)
    except OSError as error:
        raise InputError(f"cannot write to {cfg.out}: {error.strerror}") from error
    return 0


def _recipe(overrides: list[str]) -> list[str]:
    """Return the option of the `pretrain` group that goes with the method and the scale."""
    cfg = compose([text for text in overrides if text.partition("=")[0] in _DECIDING])
    method, smoke = cfg.method.get("_target_"), cfg.hydra.runtime.choices["scale"] == "smoke"
    if method == "tactic.parts.Static" or any(text.startswith("+pretrain=") for text in overrides):
        return []
    if method == "tactic.parts.Tactic":
        return [f"+pretrain={'warm_start_smoke' if smoke else 'warm_start'}"]
    return [f"+pretrain={'smoke' if smoke else 'shipped'}"]


def _train(cfg: DictConfig, seed: int, out: Path) -> Iterator[tuple[Path, Floats]]:
    """Each version of the plug-ins trains in its own folder, so that an edit never resumes stale work."""
    code = load_code([resolved(cfg, key) for key in ("method", "pretrain") if key in cfg])
    if not code:
        # Workers would lack the plug-ins, so only TACTIC's own code simulates on every core.
        with joblib.parallel_config(n_jobs=len(usable_cores())):
            yield from _follow_recipe(cfg, seed, out)
        return
    folder = out / "work" / f"plugins-{digest([plugin.digest for plugin in code.values()])}"
    for path, losses in _follow_recipe(cfg, seed, folder):
        write_atomically(out / path.name, path.read_bytes())
        yield out / path.name, losses


def _follow_recipe(cfg: DictConfig, seed: int, out: Path) -> Iterator[tuple[Path, Floats]]:
    from tactic.methods.checks import check_backbone
    from tactic.methods.plus.method import TacticPlus
    from tactic.methods.static import Static
    from tactic.methods.tactic import Tactic

    method = build_method(cfg)
    check_backbone(method, d=4)
    if isinstance(method, Static):
        d = checked(cfg.data.get("d", method.setting.d), int, "data.d")
        training = replace(method, seed=method.seed + seed).training(d)
        yield training.export(out / "work" / f"static-{digest(training)}", out)
    elif isinstance(method, Tactic | TacticPlus):
        yield from build(resolved(cfg, "pretrain"), "pretrain").follow(method, seed, out)
    else:
        raise InputError("pretraining is for method=tactic_plus, tactic or static")
