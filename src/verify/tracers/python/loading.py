"""Hooks into the import system, and imports the target as its project would."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from . import pollution, tamper
from .attribution import locate
from .events import PROBE_FILE, ROOT, TARGET_FILE
from .wrapping import imported, within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def install(code: CodeType) -> None:
    def get_code(call: Any, args: Any, kwargs: Any) -> Any:
        return code if _is_target(args[0].path) else call(*args, **kwargs)

    def run_path(call: Any, args: Any, kwargs: Any) -> Any:
        found = call(*args, **kwargs)
        if not _is_target(args[-1]):
            return found
        return (code, found[1]) if isinstance(found, tuple) else code

    wrap("importlib.machinery:SourceFileLoader.get_code", get_code)
    wrap("importlib.machinery:SourceFileLoader.exec_module", _loading(_execute))
    wrap("_frozen_importlib:_find_and_load_unlocked", _loading(_import))
    wrap("runpy:_get_code_from_file", run_path)


def set_path(preloaded: set[str]) -> None:
    """Puts the project's modules first, even one with the same name as a module that only the tracer has imported."""
    home = _import_root()
    first = [ROOT, *(each for each in [os.path.join(ROOT, "src")] if os.path.isdir(each))]
    # A plain folder of scripts imports its siblings, but must not hide the standard library from the rest.
    sys.path[:] = [*first, *sys.path, *([] if home in first else [home])]
    for name in set(sys.modules) - preloaded:
        stems = [os.path.join(folder, name.partition(".")[0]) for folder in first]
        if any(os.path.isfile(stem + ending) for stem in stems for ending in (".py", "/__init__.py")):
            del sys.modules[name]


def import_target() -> ModuleType:
    stem, extension = os.path.splitext(TARGET_FILE)
    stem = stem.removesuffix("/__init__")
    home = _import_root()
    bases = [os.path.join(ROOT, "src"), ROOT, home]
    if home == ROOT or os.path.isfile(os.path.join(ROOT, "src/__init__.py")):
        bases.pop(0)
    package = ""
    for base in bases:
        parts = os.path.relpath(stem, base).split("/")
        if any("." in part for part in parts[:-1]) or not _leads_to_project(parts[0], base):
            continue
        if extension == ".py" and "." not in parts[-1]:
            try:
                return import_module(".".join(parts))
            except ImportError as error:
                if base == bases[-1] or "beyond top-level" not in str(error):
                    raise
        package = package or ".".join(parts[:-1])
    return _load_by_path(package, os.path.basename(stem).replace(".", "_"))


def _leads_to_project(top: str, base: str) -> bool:
    if top in sys.modules or top in sys.builtin_module_names:
        return False
    spec = PathFinder.find_spec(top)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(place in (f"{base}/{top}", f"{base}/{top}.py") for place in places)


def _load_by_path(package: str, stem: str) -> ModuleType:
    name = f"{package}.{stem}" if package else stem
    module = ModuleType(name)
    module.__file__, module.__package__ = TARGET_FILE, package
    sys.modules.setdefault(name, module)
    SourceFileLoader(name, TARGET_FILE).exec_module(module)
    return module


def _import_root() -> str:
    """The folder above the target's outermost package."""
    folder = os.path.dirname(TARGET_FILE)
    while folder != "/" and os.path.isfile(os.path.join(folder, "__init__.py")):
        folder = os.path.dirname(folder)
    return folder


def _is_target(path: str) -> bool:
    return os.path.basename(path) == os.path.basename(TARGET_FILE) and os.path.realpath(path) == TARGET_FILE


def _import(call: Any, args: Any, kwargs: Any) -> Any:
    module = call(*args, **kwargs)
    imported(args[0])
    return module


def _execute(call: Any, args: Any, kwargs: Any) -> None:
    loader, module = args
    call(*args, **kwargs)
    if _is_target(loader.path):
        pollution.also_scanned.append(vars(module))
        tamper.watch(module)


def _loading(load: Any) -> Any:
    """What modules change while they load is not attributed to the probe."""

    def around(call: Any, args: Any, kwargs: Any) -> Any:
        if not PROBE_FILE or within.operations.get("import"):
            return load(call, args, kwargs)
        tamper.check(by_probe=not locate(imports=False)[0])
        try:
            return within.run("import", True, load, (call, args, kwargs), {})
        finally:
            tamper.save_state()

    return around
