"""Compare sizes of AVICI after a short training each, and write results/avici_scaling.csv.

taskset -c 0 python scripts/avici_scaling.py WORK
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from study import RESULTS

from tactic.files import write_atomically
from tactic.harness.config import build_method, compose, resolved
from tactic.harness.parts import build
from tactic.training.pretraining import pretrain
from tactic.training.shards import encoder_of, make_examples

SIZES = [(4, 32), (8, 32), (4, 64)]
STEPS = 800


def main() -> None:
    work, rows = Path(sys.argv[1]), []
    cfg = compose(["method=tactic", "+pretrain=warm_start"])
    recipe = replace(build(resolved(cfg, "pretrain"), "pretrain"), columns=(10,), tables=(STEPS // 2,))
    small = build_method(cfg).backbone  # type: ignore[attr-defined]
    examples = make_examples(work, recipe.shards(0), encoder_of(small))
    for blocks, width in SIZES:
        backbone = replace(small, blocks=blocks, width=width, head_size=width // 2, hidden=2 * width)
        began = time.process_time()
        training = replace(recipe.training, steps=STEPS)
        _, losses = pretrain(backbone, examples, training, 0, work / f"{blocks}x{width}")
        quarters = {f"loss_{i + 1}": part.mean().round(4) for i, part in enumerate(np.split(losses, 4))}
        rows.append(
            {"blocks": blocks, "width": width, "seconds": round(time.process_time() - began)} | quarters
        )
        print(rows[-1], flush=True)
    write_atomically(RESULTS / "avici_scaling.csv", pd.DataFrame(rows).to_csv(index=False).encode())


if __name__ == "__main__":
    main()
