"""Build the part that a `_target_` names, holding each setting to the type that the part declares.

Hydra's `instantiate` passes on whatever it is given, so `refine.steps=many` would fail deep inside a job.
"""

import dataclasses
import math
import traceback
import types
import typing
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from tactic.errors import InputError

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", Path: "a path"}


def build(settings: Any, where: str) -> Any:
    """Build each mapping in the plain `settings` that has a `_target_`. `where` names them in errors."""
    if isinstance(settings, list):
        return [build(item, where) for item in settings]
    if not isinstance(settings, dict):
        return settings
    arguments = {key: build(value, f"{where}.{key}") for key, value in settings.items() if key != "_target_"}
    if "_target_" not in settings:
        return arguments
    target = find_target(settings["_target_"])
    declared = _field_types(target)
    for key in arguments.keys() & declared.keys():
        arguments[key] = checked(arguments[key], declared[key], f"{where}.{key}")
    try:
        return target(**arguments)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: {error}") from error


def build_callable(settings: Any, where: str) -> Any:
    """Build a method or a data source."""
    part = build(settings, where)
    if not callable(part):
        raise InputError(f"{where} needs a _target_ that names a class with a __call__ method")
    return part


def parts_in(settings: Any) -> Iterator[dict[str, Any]]:
    """Yield each mapping that has a `_target_`, at any depth."""
    if isinstance(settings, dict) and "_target_" in settings:
        yield settings
    if isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from parts_in(value)


def is_own(target: str) -> bool:
    """Tell whether a `_target_` names one of TACTIC's own parts."""
    return target.startswith("tactic.")


def find_target(name: str) -> Any:
    """Import what a `_target_` names."""
    module, _, attribute = str(name).rpartition(".")
    if not module:
        raise InputError(f"cannot load {name}: a _target_ is a module and a class, such as tactic.parts.PC")
    try:
        return resolve_name(f"{module}:{attribute}")
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load {name}: {error}") from error
    except Exception as error:
        if is_own(str(name)):
            raise
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        raise InputError(f"cannot load {name}: {cause}") from error


def checked(value: Any, kind: Any, where: str) -> Any:
    """Return `value` as the type `kind`. Types that a YAML file cannot spell are not checked."""
    try:
        return _convert(value, kind)
    except TypeError:
        raise InputError(f"{where} must be {_describe(kind)}, not {value!r}") from None


def _field_types(target: Any) -> dict[str, Any]:
    if not dataclasses.is_dataclass(target):
        return {}
    declared = {field.name: field.type for field in dataclasses.fields(target)}
    if any(isinstance(kind, str) for kind in declared.values()):
        with suppress(NameError):  # A type that is imported only for the type checker.
            return typing.get_type_hints(target)
    return declared


def _convert(value: Any, kind: Any) -> Any:
    origin, options = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        for option in options:
            try:
                return _convert(value, option)
            except TypeError:
                continue
        raise TypeError
    if origin is tuple:
        if not isinstance(value, list | tuple):
            raise TypeError
        kinds = options[:1] * len(value) if options[-1] is Ellipsis else options
        if len(kinds) != len(value):
            raise TypeError
        return tuple(map(_convert, value, kinds))
    if kind is tuple and isinstance(value, list):
        return tuple(value)
    if origin is Literal and value not in options:
        raise TypeError
    if kind is float and type(value) in (int, float) and not math.isnan(value):
        return float(value)
    if kind is Path and isinstance(value, str):
        return Path(value)
    if kind is float or (kind in (*_WORDS, type(None)) and type(value) is not kind):
        raise TypeError
    return value


def _describe(kind: Any) -> str:
    origin, options = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        return f"one of {', '.join(map(str, options))}"
    if origin is tuple:
        return "a list" if options[-1] is Ellipsis else f"a list of {len(options)} values"
    if origin in (types.UnionType, typing.Union):
        return " or ".join(map(_describe, options))
    return _WORDS.get(kind, "null")
