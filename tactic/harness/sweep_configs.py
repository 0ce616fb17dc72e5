"""Compose the configs of a sweep's jobs, and refuse the sweeps for which Hydra would give other jobs."""

import re
from collections.abc import Sequence
from typing import Any

from hydra.core.config_loader import ConfigLoader
from hydra.core.object_type import ObjectType
from omegaconf import DictConfig, OmegaConf

from tactic.errors import InputError
from tactic.harness.overrides import key_of, overrides_of, parse_override

OF_THE_WHOLE_SWEEP = ("out", "jobs_per_task", "plugins", "objective")
"""The settings that cannot differ between the jobs of a sweep."""
_OF_THE_COMMAND_LINE = re.compile(r"\$\{hydra:|\$\{[\w.:]*hydra\.(job\.override_dirname|overrides)")


class SweepConfigs:
    """This takes the place of Hydra's config loader during a sweep, for the sweeper and the launcher alike.

    Composing takes a fifth of a second, and both of them ask for every job. So a config is composed once,
    and serves all the jobs that differ only in their seed, unless something could tell that from the
    overrides which Hydra notes in it.
    """

    def __init__(self, loader: ConfigLoader, sweep: DictConfig) -> None:
        self._loader, self._sweep = loader, sweep
        self._of_one_job: dict[tuple[str, ...], DictConfig] = {}
        self._of_all_seeds: dict[tuple[str, ...], DictConfig] = {}
        params = _params(sweep)
        arguments = [*(f"{key}={value}" for key, value in params.items()), *overrides_of(sweep)]
        _check_arguments(arguments)
        last = {key_of(text): parse_override(text) for text in arguments}
        self._swept = {key for key, override in last.items() if override.is_sweep_override()}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def get_group_options(self, group_name: str, results_filter: ObjectType | None = None) -> list[str]:
        """List what `glob(...)` chooses from. Hydra's own answer would leave out the plug-ins' options."""
        overrides = overrides_of(self._sweep, "hydra")
        name = self._sweep.hydra.job.config_name
        return self._loader.get_group_options(group_name, results_filter, name, overrides)

    def load_sweep_config(self, master_config: DictConfig, sweep_overrides: Sequence[str]) -> DictConfig:
        """Return one job's config, which is valid until the next call."""
        seeds = [text for text in sweep_overrides if text.startswith("seed=")]
        own, others = tuple(sweep_overrides), tuple(text for text in sweep_overrides if text not in seeds)
        if own in self._of_one_job:
            return self._of_one_job[own]
        if others in self._of_all_seeds:
            for text in seeds:
                self._of_all_seeds[others].seed = parse_override(text).value()
            return self._of_all_seeds[others]
        cfg = self._loader.load_sweep_config(master_config, list(own))
        self._check_alike(cfg, own)
        if _reads_overrides(cfg):
            self._of_one_job[own] = cfg
        else:
            self._of_all_seeds[others] = cfg
        return cfg

    def swept(self, overrides: Sequence[str]) -> list[str]:
        """Return those of a job's overrides that tell it from the other jobs."""
        return [text for text in overrides if key_of(text) in self._swept]

    def _check_alike(self, cfg: DictConfig, overrides: Sequence[str]) -> None:
        """Hydra sets up the sweep before it reads the options that are swept over, and so misses theirs."""
        if _set_up(cfg) != _set_up(self._sweep):
            raise InputError(
                f"{' '.join(self.swept(overrides))} sets hydra.sweeper.params, the sweeper or the launcher, "
                "which hold for a whole sweep: run each such preset by a command of its own"
            )


def _reads_overrides(cfg: DictConfig) -> bool:
    """Tell whether an interpolation, or a callback beside ours, may read the job's overrides."""
    return len(cfg.hydra.callbacks) > 1 or bool(_OF_THE_COMMAND_LINE.search(str(OmegaConf.to_container(cfg))))


def _set_up(cfg: DictConfig) -> tuple[Any, ...]:
    return _params(cfg), cfg.hydra.sweeper._target_, OmegaConf.to_container(cfg.hydra.launcher)


def _params(cfg: DictConfig) -> dict[str, Any]:
    sweeper: Any = OmegaConf.to_container(cfg.hydra.sweeper)
    return sweeper.get("params") or {}


def _check_arguments(arguments: Sequence[str]) -> None:
    earlier = set()
    for text in arguments:
        key, override = key_of(text), parse_override(text)
        if override.is_sweep_override() and key in OF_THE_WHOLE_SWEEP:
            raise InputError(f"cannot sweep over {text}")
        # One job would merge a dictionary into the earlier value, but Hydra's sweepers keep only the last.
        if key in earlier and "{" in text.replace("${", "") and not text.endswith(("'", '"')):
            raise InputError(
                f"{key} is given twice, and a sweep would keep only {text}: "
                f"write {key}.NAME=A,B for each setting"
            )
        earlier.add(key)
