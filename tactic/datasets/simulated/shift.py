"""The training distributions of the static study (section 3.1, appendix B), derived from a test setting."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from tactic.datasets.simulated.mechanisms.chebyshev import Chebyshev
from tactic.datasets.simulated.mechanisms.linear import Linear
from tactic.datasets.simulated.mechanisms.rff import RandomFourier
from tactic.datasets.simulated.noise import Gaussian, Laplace, Uniform
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.errors import InputError
from tactic.graphs.random import ErdosRenyi, ScaleFree

Component = Literal["mechanism", "noise", "graph"]
KINDS: dict[Component, dict[str, type]] = {
    "mechanism": {"RFF": RandomFourier, "Linear": Linear, "Chebyshev": Chebyshev},
    "noise": {"G": Gaussian, "U": Uniform, "L": Laplace},
    "graph": {"ER": ErdosRenyi, "SF": ScaleFree},
}
"""The keys are the paper's abbreviations, which join to the name of a setting, such as RFF_G_ER."""


class Shift(Protocol):
    """A shift is an option of the `shift` group. It says what a static model is trained on."""

    def __call__(self, test: Synthetic) -> tuple[Synthetic, ...]:
        """Return the settings that share the training set equally, given the `test` setting."""


@dataclass(frozen=True)
class Same:
    """There is no shift: the model is trained on the test setting itself."""

    def __call__(self, test: Synthetic) -> tuple[Synthetic, ...]:
        """Return the `test` setting alone."""
        return (test,)


@dataclass(frozen=True)
class Swap:
    """One component changes its kind, and the other two stay as they are."""

    component: Component
    train_on: dict[str, str]
    """For each kind in the test setting, the kind in training."""

    def __post_init__(self) -> None:
        for kind in self.train_on.values():
            _check_kind(self.component, kind)

    def __call__(self, test: Synthetic) -> tuple[Synthetic, ...]:
        """Return the `test` setting with the component swapped."""
        kind = _kind(test, self.component)
        if kind not in self.train_on:
            raise InputError(f"shift.train_on names no {self.component} to train on for {kind}")
        return (_with_kind(test, self.component, self.train_on[kind]),)


@dataclass(frozen=True)
class Mixture:
    """The model is trained on a fixed mixture of `settings`, whatever the test setting is."""

    settings: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.settings or any(name.count("_") != 2 for name in self.settings):
            raise InputError(f"shift.settings must list names such as RFF_G_ER, not {list(self.settings)}")
        for name in self.settings:
            for component, kind in zip(KINDS, name.split("_"), strict=True):
                _check_kind(component, kind)

    def __call__(self, test: Synthetic) -> tuple[Synthetic, ...]:
        """Return each of `settings`, with the size and the density of the `test` setting."""
        sources = []
        for name in self.settings:
            source = test
            for component, kind in zip(KINDS, name.split("_"), strict=True):
                source = _with_kind(source, component, kind)
            sources.append(source)
        return tuple(sources)


def setting_name(setting: Synthetic) -> str:
    """Return the paper's name for `setting`, such as RFF_G_ER."""
    return "_".join(_kind(setting, component) for component in KINDS)


def _kind(setting: Synthetic, component: Component) -> str:
    part = type(getattr(setting, component))
    return next((name for name, kind in KINDS[component].items() if kind is part), part.__name__)


def _check_kind(component: Component, kind: str) -> None:
    if kind not in KINDS[component]:
        raise InputError(f"shift: {kind!r} is no {component}; choose from {', '.join(KINDS[component])}")


def _with_kind(setting: Synthetic, component: Component, kind: str) -> Synthetic:
    """A new part has its default settings, except that a graph keeps its density."""
    if kind == _kind(setting, component):
        return setting
    density = getattr(getattr(setting, component), "edges_per_node", None)
    arguments = []
    if density is not None:
        arguments.append(round(density) if kind == "SF" else float(density))
    changes: dict[str, Any] = {component: KINDS[component][kind](*arguments)}
    return replace(setting, **changes)
