"""`tactic pretrain`."""

import argparse
from pathlib import Path

from tactic.errors import InputError
from tactic.progress import showing_progress

EXAMPLES = """examples:
  tactic pretrain out=weights                           rebuild the shipped weights
  tactic pretrain out=weights pretrain.prior.width=128  a larger prior
  tactic discover table.csv --out DIR method.weights=weights

A stopped run goes on where it was when the same command is given again."""


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tactic pretrain",
        description="Train the networks of TACTIC+ on simulations.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "overrides", nargs="*", help="out=DIR, seed=N, and settings under pretrain and method"
    )
    overrides = parser.parse_args(argv).overrides

    from tactic.harness.config import build_method, compose, resolved
    from tactic.harness.parts import build, checked
    from tactic.methods.plus.method import TacticPlus

    cfg = compose([f"+pretrain={'smoke' if 'scale=smoke' in overrides else 'shipped'}", *overrides])
    method, recipe = build_method(cfg), build(resolved(cfg, "pretrain"), "pretrain")
    if not isinstance(method, TacticPlus):
        raise InputError("pretraining is for method=tactic_plus")
    if cfg.out is None:
        raise InputError("name the folder for the weights: out=DIR")
    try:
        with showing_progress():
            for path, losses in recipe.follow(method, checked(cfg.seed, int, "seed"), Path(str(cfg.out))):
                print(f"{path}: training loss {losses[-(len(losses) // 10 + 1) :].mean():.4f}", flush=True)
    except OSError as error:
        raise InputError(f"cannot write to {cfg.out}: {error.strerror}") from error
    return 0
