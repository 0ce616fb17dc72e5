"""Read and write overrides in Hydra's grammar."""

import re


def quoted(text: str) -> str:
    """Return `text` as a value in Hydra's grammar, where backslashes are special only before a quote."""
    return "'" + re.sub(r"(\\*)('|\Z)", lambda run: run[1] * 2 + "\\'" * len(run[2]), text) + "'"
