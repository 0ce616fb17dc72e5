"""Where the YAML files that ship with TACTIC lie: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path


def config_folder() -> Path:
    """Return `conf/`, which holds Hydra's groups."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def experiments_folder() -> Path:
    """Return `experiments/`, which defines the tables and figures."""
    return config_folder().with_name("experiments")
