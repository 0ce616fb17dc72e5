"""The code behind a user's part: its module, and those of the user's modules that it imports."""

import ast
import hashlib
import importlib
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from tactic.errors import InputError
from tactic.harness.parts import build_callable, find_target, is_own, parts_in
from tactic.harness.plugins.folder import add_to_path, folder_in_use
from tactic.harness.plugins.importing import Source, is_served, serve


@dataclass(frozen=True)
class Code:
    """This is a plug-in's source. A job carries it, so an edit during a sweep does not reach the workers."""

    folder: Path
    sources: dict[str, Source]

    @property
    def files(self) -> list[str]:
        """List the source files, relative to the folder."""
        return sorted(source.path.relative_to(self.folder).as_posix() for source in self.sources.values())

    @property
    def digest(self) -> str:
        """Return the digest of the source, which enters the job's key."""
        ordered = sorted(self.sources.values(), key=lambda source: source.path.as_posix())
        return code_digest(source.text for source in ordered)

    def install(self) -> None:
        """Make imports in this process give this source."""
        add_to_path(self.folder)
        serve(self.sources)


def code_digest(texts: Iterable[bytes]) -> str:
    """Return one digest of several files' contents, whatever their line ends."""
    return hashlib.sha256(b"\0".join(texts).replace(b"\r\n", b"\n")).hexdigest()[:20]


def load_code(settings: Any) -> dict[str, Code]:
    """Read and install the code of each plug-in that `settings` name. Returns it by `_target_`."""
    found = {}
    for target in dict.fromkeys(str(part["_target_"]) for part in parts_in(settings)):
        if not is_own(target) and (code := _read(target)):
            code.install()
            found[target] = code
    return found


def build_part(settings: Any, where: str) -> Any:
    """Build the part that `settings` describe, from the code as it is now."""
    load_code(settings)
    return build_callable(settings, where)


def _read(target: str) -> Code | None:
    """Read a part's code, unless it is installed, or is on PYTHONPATH and keeps its own `revision`."""
    importlib.invalidate_caches()
    module, plugins = target.rpartition(".")[0], folder_in_use()
    folder = _folder_of(module)
    if plugins and folder != plugins and _file(plugins, module):
        name = module.partition(".")[0]
        raise InputError(f"another module is called {name!r} already: rename the one in {plugins}")
    if folder is None:
        return None
    if folder != plugins and (_is_installed(folder) or hasattr(find_target(target), "revision")):
        return None
    sources: dict[str, Source] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name and name not in sources and not is_own(f"{name}."):
            waiting.append(name.rpartition(".")[0])
            if (path := _file(folder, name)) and _folder_of(name) == folder:
                sources[name] = _source(path)
                waiting += _imports(name, sources[name])
    if folder == plugins and not sources:
        raise InputError(f"cannot load {target}: {plugins} has no module {module}")
    return Code(folder, sources)


def _folder_of(module: str) -> Path | None:
    """Return the folder from which Python would import the module's top-level package."""
    package = module.partition(".")[0]
    try:
        spec = (PathFinder.find_spec(package) if is_served(package) else None) or find_spec(package)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    places = list(spec.submodule_search_locations or [str(spec.origin)] * spec.has_location)
    return Path(places[0]).parent.resolve() if places else None


def _is_installed(folder: Path) -> bool:
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(folder.parts)
    return in_packages or folder.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())


def _file(folder: Path, module: str) -> Path | None:
    stem = folder / module.replace(".", "/")
    return next((path for path in (stem / "__init__.py", Path(f"{stem}.py")) if path.is_file()), None)


def _source(path: Path) -> Source:
    try:
        return Source(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _imports(module: str, source: Source) -> Iterator[str]:
    """Yield every name that may be an imported module, even inside functions."""
    try:
        tree = ast.parse(source.text, source.path)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"cannot load {source.path}: {error}") from error
    package = module if source.path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # Importing the module will report it.
                origin = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{origin}.{alias.name}" for alias in node.names)
