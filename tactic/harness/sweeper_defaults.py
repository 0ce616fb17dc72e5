"""Fit the sweeper's settings to TACTIC's jobs, through a Hydra callback that runs before it is built."""

import atexit
import logging
import shutil
import sys
import tempfile
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from tactic.harness.overrides import key_of, overrides_of

LOSSES = {"shd", "sid", "false", "reversed", "error", "bits", "seconds", "interval", "refused"}
"""A metric whose name has one of these words is better when it is lower."""
IN_THE_STORE = "${store}/sweeps/${now:%Y-%m-%d_%H-%M-%S}"
"""The value of `hydra.sweep.dir` in conf/config.yaml."""


def is_tuning(cfg: DictConfig) -> bool:
    """Tell whether the config's sweeper chooses its jobs by the results of earlier ones."""
    return not cfg.hydra.sweeper._target_.endswith(".BasicSweeper")


class SweeperDefaults(Callback):
    """This callback changes only defaults. What the command line sets stays as it is."""

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        """Give a plain sweep a temporary folder, and let a tuner speak and seek the right direction."""
        hydra = config.hydra
        written: Any = OmegaConf.to_container(hydra.sweep)
        if not is_tuning(config) and written["dir"] == IN_THE_STORE:
            # Hydra saves the config there before any job is checked, even in a dry run.
            hydra.sweep.dir = tempfile.mkdtemp(prefix="tactic-")
            atexit.register(shutil.rmtree, hydra.sweep.dir, ignore_errors=True)
        if is_tuning(config):  # It logs its best settings, and conf/config.yaml leaves logging as it is.
            logger = logging.getLogger("hydra_plugins")
            logger.handlers, logger.propagate = [logging.StreamHandler(sys.stdout)], False
            logger.setLevel(logging.INFO)
        if hydra.sweeper._target_.endswith(".OptunaSweeper"):
            given = set(map(key_of, overrides_of(config, "hydra")))
            if "hydra.sweeper.direction" not in given:  # Optuna would minimise even AUROC.
                words = str(config.objective).replace(".", "_").split("_")
                hydra.sweeper.direction = "maximize" if LOSSES.isdisjoint(words) else "minimize"
            if "hydra.sweeper.max_failure_rate" not in given:  # A failure costs one trial, not the search.
                hydra.sweeper.max_failure_rate = hydra.sweeper.max_failure_rate or 1.0
