"""Import a plug-in's modules from given source texts, so that the code that runs is the code in the key.

Python's own import would keep a module that has been edited since, and trusts bytecode by size and second.
Importing from a copy of the folder would not do either: a plug-in may find its data files by `__file__`.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType


@dataclass(frozen=True)
class Source:
    """A source is a module's text as it was read from its path."""

    path: Path
    text: bytes


_served: dict[str, Source] = {}


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile(_served[fullname].text, self.path, "exec", dont_inherit=True)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _served:
            return None
        file = str(_served[name].path)
        return spec_from_file_location(name, file, loader=_Loader(name, file))


def serve(sources: Mapping[str, Source]) -> None:
    """From now on, importing one of these modules gives this text of it."""
    stale = any(name in sys.modules and _served.get(name) != source for name, source in sources.items())
    _served.update(sources)
    if stale:
        _unload()
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def is_served(package: str) -> bool:
    """Tell whether any module of this top-level package is served."""
    return any(name.partition(".")[0] == package for name in _served)


def forget() -> None:
    """Unload every served module, and serve none."""
    _unload()
    _served.clear()


def _unload() -> None:
    """All go at once, since one may hold names from another."""
    for name in [name for name in sys.modules if is_served(name.partition(".")[0])]:
        del sys.modules[name]
