"""Find the settings that a job really reads, so that an override without effect does not pass unnoticed."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from omegaconf import DictConfig, OmegaConf

from tactic.errors import InputError
from tactic.harness.overrides import key_of

OF_THE_PAPERS_METHOD = {"seed_method", "ad", "fitter", "refine", "generate", "train"}
"""The groups that `method=tactic` reads, and that the default method does not."""
_REFERENCE = re.compile(r"\$\{(?:oc\.select:)?(\w[\w.]*)")
_ABSENT = object()


def read_paths(cfg: DictConfig, roots: Iterable[str]) -> set[str]:
    """Return the dotted keys `roots`, with all those that they reach by interpolation."""
    paths, waiting = set(), list(roots)
    while waiting:
        path = waiting.pop()
        if path not in paths and (written := _as_written(cfg, path)) is not _ABSENT:
            paths.add(path)
            waiting += _REFERENCE.findall(str(written))
    return paths


def top_level(paths: Iterable[str]) -> set[str]:
    """Return the first part of each dotted key."""
    return {path.partition(".")[0] for path in paths}


def is_read(key: str, paths: Collection[str]) -> bool:
    """Tell whether the dotted `key` is one of the `paths`, lies within one, or holds one."""
    return any(f"{key}.".startswith(f"{path}.") or path.startswith(f"{key}.") for path in paths)


def check_usage(overrides: Iterable[str], cfg: DictConfig, paths: Collection[str]) -> str | None:
    """Refuse a `+key` outside the `paths` that are read. Return a warning if other overrides lie outside."""
    groups = {str(key) for key, value in cfg.items_ex(resolve=False) if isinstance(value, DictConfig)}
    idle = (groups | {"init"}) - {"hydra", "wandb"} - top_level(paths)
    unused = []
    for text in overrides:
        key = key_of(text)
        is_added = text.startswith("+") and not key.startswith("hydra")
        if is_added and _as_written(cfg, key) is not _ABSENT and not is_read(key, paths):
            raise InputError(f"nothing reads {text}{_hint([text]) or '; check its spelling'}")
        if key.partition(".")[0] in idle:
            unused.append(text)
    return f"No effect on the chosen method and data: {' '.join(unused)}{_hint(unused)}" if unused else None


def _hint(unused: Iterable[str]) -> str:
    if OF_THE_PAPERS_METHOD.isdisjoint(top_level(map(key_of, unused))):
        return ""
    return ". For the paper's method, add method=tactic"


def _as_written(cfg: DictConfig, path: str) -> Any:
    """Return the unresolved value at `path`. A path that leads through an interpolation ends at it."""
    node: Any = cfg
    for name in path.split("."):
        if not isinstance(node, DictConfig):
            break
        node = dict(node.items_ex(resolve=False, keys=[name])).get(name, _ABSENT)
    return OmegaConf.to_container(node) if OmegaConf.is_config(node) else node
