"""Answer the shell when the user presses Tab. `tactic run -sc install=bash` makes it ask."""

import os
from collections.abc import Iterable

from hydra.core.utils import env_override

from tactic.cli.run import DRY_RUN, SHOW
from tactic.harness.application import run_application

WITH_OVERRIDES = ("run", "pretrain")


def complete(arguments: list[str], commands: Iterable[str]) -> int:
    """Print the words that can follow the line typed so far. Hydra completes all but the command's name."""
    line = os.environ.get("COMP_LINE")
    if line is None:  # The user is installing or removing the completion.
        run_application(arguments, lambda batch: None)
        return 0
    _, *words = line.split()
    if not words or (len(words) == 1 and not line.endswith(" ")):
        print(*(name for name in commands if name.startswith("".join(words))), sep="\n")
    elif words[0] in WITH_OVERRIDES:
        kept = [word for word in words[1:] if word not in (SHOW, DRY_RUN)]
        rest = " ".join(["tactic", *kept]) + (" " if line.endswith(" ") else "")
        with env_override({"COMP_LINE": rest}):
            run_application(arguments, lambda batch: None)
    return 0
