"""Read a file like `distribution.yaml`, and draw the settings of one table from it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self, TypeAlias

import numpy as np
import yaml

from tactic.errors import InputError
from tactic.tables.names import listed

SHIPPED = Path(__file__).with_name("distribution.yaml")
FORMAT_VERSION = 1
Rng: TypeAlias = np.random.Generator
Settings: TypeAlias = SimpleNamespace
"""One table's drawn settings, or one section of them, with the names that the file has under `usual`."""


@dataclass(frozen=True, eq=False)
class Distribution:
    """A distribution holds the presets and the fields of a file. Each field has all the settings."""

    presets: Mapping[str, Mapping[str, float]]
    fields: Mapping[str, Mapping[str, Any]]

    @classmethod
    @functools.cache
    def parse(cls, text: str) -> Self:
        """Read the text of a distribution file."""
        try:
            content = yaml.safe_load(text)
            if content["format_version"] != FORMAT_VERSION:
                raise InputError(f"the distribution has format {content['format_version']}: upgrade TACTIC")
            usual, presets = content["usual"], content["presets"]
            fields = {name: _completed(name, own, usual) for name, own in content["fields"].items()}
            for name in {name for shares in presets.values() for name in shares} - fields.keys():
                raise InputError(f"a preset of the distribution names {name!r}, which is no field")
        except (yaml.YAMLError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"the distribution is not laid out like {SHIPPED.name}: {error!r}") from error
        return cls(presets, fields)

    def shares(self, preset: str, field: str | None) -> Mapping[str, float]:
        """Return the weight of each field in `preset`, or only the one `field` if that is named."""
        if field is not None and field not in self.fields:
            raise InputError(f"data.field must be one of {listed(self.fields, 99)}, not {field!r}")
        if preset not in self.presets:
            raise InputError(f"data.preset must be one of {listed(self.presets, 99)}, not {preset!r}")
        return self.presets[preset] if field is None else {field: 1}

    def settings(self, field: str, rng: Rng) -> Settings:
        """Draw the settings of one table of `field`."""
        sections = dict(self.fields[field])
        rows = draw(sections.pop("rows"), rng)
        drawn = {
            name: Settings(**{key: draw(value, rng) for key, value in section.items()})
            for name, section in sections.items()
        }
        return Settings(rows=rows, **drawn)


def _completed(field: str, own: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    """Give a field the usual value of each setting that it does not list."""
    sections = usual.keys() - {"rows"}
    unknown = [*(own.keys() - usual.keys())]
    unknown += [f"{name}.{key}" for name in sections for key in own.get(name, {}).keys() - usual[name].keys()]
    if unknown:
        raise InputError(f"the field {field!r} sets {listed(sorted(unknown))}, which `usual` does not have")
    return {
        name: {**value, **own.get(name, {})} if name in sections else own.get(name, value)
        for name, value in usual.items()
    }


def draw(declared: Any, rng: Rng) -> Any:
    """Draw a value that is declared in one of the forms that `distribution.yaml` explains."""
    match declared:
        case {"chance": chance}:
            return rng.random() < chance
        case {"uniform": [low, high]}:
            return rng.uniform(low, high)
        case {"integers": [low, high]}:
            return int(rng.integers(low, high + 1))
        case {"lognormal": [median, spread]}:
            return median * rng.lognormal(0, spread)
        case {"sometimes": [chance, value]}:
            return draw(value, rng) if rng.random() < chance else 0
        case {"one_of": [*options]}:
            places = dict(enumerate(declared.get("weights", [1] * len(options))))
            return draw(options[pick(places, rng)], rng)
        case {"one_of": weights}:
            return pick(weights, rng)
        case {"kinds": weights, "mixed": chance}:
            return weights if rng.random() < chance else {pick(weights, rng): 1}
        case {"mixture": weights}:
            return dict(zip(weights, rng.dirichlet(list(weights.values())), strict=True))
    return declared


def pick(weights: Mapping[Any, float], rng: Rng) -> Any:
    """Draw one of the keys of `weights`, in proportion to its weight."""
    totals = np.cumsum(list(weights.values()))
    return list(weights)[np.searchsorted(totals, rng.random() * totals[-1])]
