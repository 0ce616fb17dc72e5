"""The last correction of TACTIC+'s probabilities, by a few numbers fitted on real and simulated tables."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.methods.plus.beliefs import any_hidden_cause, link_and_direction

FILE, FORMAT_VERSION = "calibration.json", 1
CLEAR_ODDS = 6
"""Unless some pair has these odds of a link or a hidden cause, all links are discounted."""


@dataclass(frozen=True)
class Calibration:
    """A calibration scales the log-odds of a link and those of its direction. The defaults change nothing.

    Each scale is the exponential of a weighted sum of `calibration_features`, whose weights the fields hold.
    """

    likely_link: tuple[float, ...] = (0, 0, 0)
    unlikely_link: tuple[float, ...] = (0, 0, 0)
    """Real tables hide edges more often than they fake them, so each side of a half has its own scale."""
    direction: tuple[float, ...] = (0, 0, 0)

    @classmethod
    def load(cls, folder: Path, part: str) -> Self:
        """Read the calibration for the network `part`. A folder without one gives the defaults."""
        if not (folder / FILE).exists():
            return cls()
        try:
            stored = json.loads((folder / FILE).read_bytes())
            if stored["format_version"] != FORMAT_VERSION:
                raise InputError(
                    f"{folder / FILE} has format {stored['format_version']}: upgrade TACTIC to read it"
                )
            return cls(**{name: tuple(weights) for name, weights in stored[part].items()})
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise InputError(f"{folder / FILE} is not a TACTIC calibration") from error

    def __call__(self, link: Floats, direction: Floats, features: Floats) -> tuple[Floats, Floats]:
        """Correct the log-odds of links and directions. `features` has their shape, and one more axis."""
        likely, unlikely = features @ np.array(self.likely_link), features @ np.array(self.unlikely_link)
        return link * np.exp(np.where(link > 0, likely, unlikely)), direction * np.exp(
            features @ np.array(self.direction)
        )

    def probabilities(self, log_odds: Floats, serial: bool) -> Floats:
        """Turn (d, d, answers) log-odds into calibrated (d, d) edge probabilities."""
        features = calibration_features(log_odds, serial)
        link, direction = self(*link_and_direction(log_odds), features)
        link = link + _discount_for_no_dependence(link, features[..., -1])
        return expit(link) * expit(direction) * (1 - np.eye(len(link)))


def _discount_for_no_dependence(link: Floats, hidden: Floats) -> float:
    """Return what to add to all links' log-odds.

    If no pair is clearly dependent, the best is likely chance.
    """
    pairs = np.triu_indices(len(link), 1)
    strongest = np.max(1 - expit(-link[pairs]) * (1 - hidden[pairs]))
    shortfall = logit(strongest) - np.log(min(len(pairs[0]), CLEAR_ODDS))
    return float(np.clip(shortfall, -np.log(CLEAR_ODDS), 0))


def save_calibrations(folder: Path, by_part: dict[str, Calibration]) -> None:
    """Write the calibration of each network into `folder`, beside its weights."""
    stored = {"format_version": FORMAT_VERSION} | {part: asdict(fitted) for part, fitted in by_part.items()}
    write_atomically(folder / FILE, (json.dumps(stored, indent=2) + "\n").encode())


def calibration_features(log_odds: Floats, serial: bool) -> Floats:
    """Return what the scales depend on, as (d, d, 3): a constant, serial rows, and hidden causes."""
    hidden, ones = any_hidden_cause(log_odds), np.ones(log_odds.shape[:2])
    return np.stack([ones, np.full_like(ones, serial), hidden], axis=-1)
