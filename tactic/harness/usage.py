"""Which parts of a config a job really uses, so that an override without effect does not pass unnoticed."""

import re
from collections.abc import Collection, Iterable

from omegaconf import DictConfig, OmegaConf

PLAIN_SETTINGS = ("init",)
"""Top-level keys that, like groups, act only where a method refers to them."""
_IDLE_HYDRA = re.compile(r"hydra[./](run|sweep\.subdir|job\.chdir|output|callbacks|verbose|\w+_logging)")


def used_keys(cfg: DictConfig, roots: Iterable[str] = ("method", "data")) -> set[str]:
    """The top-level keys that `roots` reach by interpolation, themselves included."""
    used, waiting = set(), list(roots)
    while waiting:
        key = waiting.pop()
        if key not in used and key in cfg:
            used.add(key)
            if isinstance(cfg[key], DictConfig):
                waiting += re.findall(r"\$\{(?:oc\.select:)?(\w+)", str(OmegaConf.to_container(cfg[key])))
    return used


def unused_warning(overrides: Iterable[str], cfg: DictConfig, used: Collection[str]) -> str | None:
    """One line that names the overrides of parts outside `used`, if there are any."""
    parts = {key for key in map(str, cfg) if isinstance(cfg[key], DictConfig)} - {"hydra", "wandb"}
    idle = parts.union(PLAIN_SETTINGS).difference(used)
    unused = [
        text
        for text in overrides
        if re.split(r"[.=]", text.lstrip("+~"))[0] in idle or _IDLE_HYDRA.match(text.lstrip("+~"))
    ]
    return f"No effect on the chosen method and data: {' '.join(unused)}" if unused else None
