"""Where a study's tables and figures go: a folder, and on request one W&B run."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.job import Tracking
from tactic.harness.running.tracking import opened_run


def save_files(files: Mapping[str, bytes], out: Path) -> None:
    """Write the files by name. Any others in `out` stay as they are."""
    try:
        for name, content in files.items():
            write_atomically(out / name, content)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from error


def log_study(
    name: str, paths: Iterable[Path], config: dict[str, Any], tracking: Tracking, folder: Path
) -> None:
    """Log the CSV and PNG files among `paths` as one W&B run, which is kept under `folder`."""
    if tracking.mode == "disabled":
        return
    try:
        with opened_run(tracking, folder, name, "study", config) as run:
            import wandb

            shown: dict[str, Any] = {}
            for path in paths:
                if path.suffix == ".csv":
                    cells = pd.read_csv(path, keep_default_na=False, na_values=[""]).astype(object)
                    shown[f"tables/{path.stem}"] = wandb.Table(dataframe=cells.where(cells.notna(), None))
                elif path.suffix == ".png":
                    shown[f"plots/{path.stem}"] = wandb.Image(str(path))
            run.log(shown)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        print(f"tactic: warning: W&B failed ({cause}). The files are written.", file=sys.stderr)
