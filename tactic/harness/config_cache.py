"""Composed settings, kept on disk: loading Hydra and composing cost more than a fast discovery does.

Nothing here imports Hydra or OmegaConf unless the answer is missing.
"""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tactic.files import cache_folder, write_atomically

CACHE_VERSION = 3


def config_folder() -> Path:
    """`conf/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def cached(question: Any, overrides: Sequence[str], answer: Callable[[], tuple[Any, Any, bool]]) -> Any:
    """Two plain values from `answer`, whose third says whether they depend on `conf/` alone."""
    folder = config_folder()
    files = [(str(path.relative_to(folder)), path.read_bytes()) for path in sorted(folder.rglob("*.yaml"))]
    name = hashlib.sha256(ascii([CACHE_VERSION, question, list(overrides), files]).encode()).hexdigest()
    path = cache_folder() / "configs" / f"{name}.json"
    with suppress(OSError, ValueError, TypeError):
        first, second = json.loads(path.read_bytes())
        return dict(first), second
    first, second, keep = answer()
    if keep:
        with suppress(OSError, TypeError):
            write_atomically(path, json.dumps([first, second]).encode())
    return first, second


def method_settings(overrides: Sequence[str], keys: Sequence[str]) -> tuple[dict[str, Any], str | None]:
    """The resolved top-level `keys`, and a warning if some overrides have no effect on the method."""

    def answer() -> tuple[dict[str, Any], str | None, bool]:
        from tactic.harness.config import compose_afresh, resolved
        from tactic.harness.usage import unused_warning, used_keys

        cfg, keep = compose_afresh(overrides)
        settings = {key: resolved(cfg, key) for key in keys}
        return settings, unused_warning(overrides, cfg, used_keys(cfg, ["method"])), keep

    return cached(list(keys), overrides, answer)


def quoted(text: str) -> str:
    """`text` as a value in Hydra's grammar, where backslashes are special only before a quote."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda run: run[1] * 2 + "\\'" * len(run[2]), text) + "'"
