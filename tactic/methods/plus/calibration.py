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
from tactic.methods.plus.beliefs import hidden_cause_probabilities, link_and_direction

FILE, FORMAT_VERSION = "calibration.json", 1
CLEAR_ODDS = 6


@dataclass(frozen=True)
class Calibration:
    """Scales the log-odds of a link and of its direction apart. The defaults change nothing.

    Each scale is the exponential of a weighted sum of `signs_of_doubt`.
    """

    likely_link: tuple[float, ...] = (0, 0, 0)
    unlikely_link: tuple[float, ...] = (0, 0, 0)
    """Real tables hide edges more often than they fake them, so each side of a half has its own scale."""
    direction: tuple[float, ...] = (0, 0, 0)

    @classmethod
    def load(cls, folder: Path, part: str) -> Self:
        """For the answers of the network `part`. Weights without a calibration are taken as they are."""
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

    def __call__(self, link: Floats, direction: Floats, doubt: Floats) -> tuple[Floats, Floats]:
        """Log-odds of any one shape, and `doubt` with one more axis -> the corrected log-odds."""
        scale = np.where(link > 0, doubt @ np.array(self.likely_link), doubt @ np.array(self.unlikely_link))
        return link * np.exp(scale), direction * np.exp(doubt @ np.array(self.direction))

    def probabilities(self, log_odds: Floats, serial: bool) -> Floats:
        """(d, d, answers) -> (d, d)."""
        doubt = signs_of_doubt(log_odds, serial)
        link, direction = self(*link_and_direction(log_odds), doubt)
        link = link + _discount_for_no_dependence(link, doubt[..., -1])
        return expit(link) * expit(direction) * (1 - np.eye(len(link)))


def _discount_for_no_dependence(link: Floats, hidden: Floats) -> float:
    """In log-odds. Where no pair is clearly linked or confounded, the best of many is likely chance."""
    pairs = np.triu_indices(len(link), 1)
    strongest = np.max(1 - expit(-link[pairs]) * (1 - hidden[pairs]))
    return float(np.clip(logit(strongest) - np.log(min(len(pairs[0]), CLEAR_ODDS)), -np.log(CLEAR_ODDS), 0))


def save_calibrations(folder: Path, by_part: dict[str, Calibration]) -> None:
    stored = {"format_version": FORMAT_VERSION} | {part: asdict(fitted) for part, fitted in by_part.items()}
    write_atomically(folder / FILE, (json.dumps(stored, indent=2) + "\n").encode())


def signs_of_doubt(log_odds: Floats, serial: bool) -> Floats:
    """(d, d, 3): a constant, whether rows are serial, and the chance that the pair has a hidden cause."""
    hidden, ones = hidden_cause_probabilities(log_odds), np.ones(log_odds.shape[:2])
    return np.stack([ones, serial * ones, 0 * ones if hidden is None else hidden], axis=-1)
