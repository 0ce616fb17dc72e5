"""Read the pickle of an AVICI checkpoint without running anything that it names.

Every admitted name stands for an inert class of ours. Not even NumPy's own constructors are reached,
since they can be made to treat the file's bytes as pointers.
"""

import pickle
import re
from pathlib import Path
from typing import Any, Self

import numpy as np

from tactic.errors import InputError

PARAMS_FIELD = 3  # of ModelState(step, rng, opt_state, params, ...)


class _Record:
    """A named tuple, an array or a dtype: the arguments that it was made from, and its state."""

    arguments: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *arguments: Any) -> Self:
        record = super().__new__(cls)
        record.arguments = arguments
        return record

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Mapping(dict[Any, Any]):
    """A dict subclass, or one of Haiku's old frozen mappings."""


_ADMITTED = {
    r"(avici|amortibs)(\.\w+)*:ModelState": _Record,
    r"optax(\.\w+)*:\w+State": _Record,
    r"numpy:(ndarray|dtype)": _Record,
    r"numpy\._?core\.(multiarray:(_reconstruct|scalar)|numeric:_frombuffer)": _Record,
    r"collections:OrderedDict|haiku\._src\.data_structures:(FlatMap|FlatMapping|frozendict)": _Mapping,
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        for pattern, stand_in in _ADMITTED.items():
            if re.fullmatch(pattern, f"{module}:{name}"):
                # A fresh subclass, because a pickle can set attributes on any class that it is given.
                return type(name, (stand_in,), {})
        raise pickle.UnpicklingError(f"it names {module}.{name}, which is neither an array nor a container")


def read_parameters(path: Path) -> dict[str, np.ndarray]:
    """Read the network's arrays, by Haiku's `module/parameter` names."""
    try:
        with path.open("rb") as file:
            modules = _Unpickler(file).load().arguments[PARAMS_FIELD]
        return {
            f"{module}/{name}": _array(leaf) for module in modules for name, leaf in modules[module].items()
        }
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise InputError(f"{path} is not an AVICI checkpoint that can be read safely: {error}") from error


def _array(record: _Record) -> np.ndarray:
    if record.state is None:
        content, dtype, shape, order = record.arguments
    else:
        _, shape, dtype, fortran, content = record.state
        order = "F" if fortran else "C"
    if (kind := dtype.state[1] + dtype.arguments[0]) not in ("<f4", ">f4", "<f8", ">f8"):
        raise ValueError(f"a parameter has the type {kind}")
    return np.frombuffer(content, kind).reshape(shape, order=order).astype(np.float32)
