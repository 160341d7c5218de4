"""Hooks into the import system, and imports the target as its project would."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from . import pollution, tamper
from .attribution import locate
from .events import PROBE_FILE, ROOT, TARGET_FILE, order
from .wrapping import imported, within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOME: str = os.path.normpath(os.path.join(ROOT, order["project"]["home"]))
# What must run before the project's modules can be imported, and the errors that it raised.
_starters: list[Any] = []
_start_errors: list[Exception] = []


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
    install_project()


def install_project() -> None:
    """Only a project that was prepared pays for importing these modules."""
    prepared, django = order.get("prepared"), order["project"].get("django")
    if not prepared:
        return
    from .project import bytecode, sqlalchemy_engines

    bytecode.install(prepared, collect="prepare" in order)
    sqlalchemy_engines.install()
    if django:
        from .project import django_setup

        django_setup.install(django, prepared)
        _starters.append(django_setup.start)


def start_project() -> None:
    """A failure is held back, since a module that does not use the framework may load all the same."""
    while _starters:
        try:
            _starters.pop()()
        except Exception as error:
            _start_errors.append(error)


def set_path(preloaded: set[str]) -> None:
    """Puts the project's modules first, even one with the same name as a module that only the tracer has imported."""
    home = _import_root(TARGET_FILE)
    first = [each for each in dict.fromkeys([HOME, f"{HOME}/src", ROOT, f"{ROOT}/src"]) if os.path.isdir(each)]
    # A plain folder of scripts imports its siblings, but must not hide the standard library from the rest.
    sys.path[:] = [*first, *sys.path, *([] if home in first else [home])]
    for name in set(sys.modules) - preloaded:
        stems = [os.path.join(folder, name.partition(".")[0]) for folder in first]
        if any(os.path.isfile(stem + ending) for stem in stems for ending in (".py", "/__init__.py")):
            del sys.modules[name]


def import_target() -> ModuleType:
    start_project()
    try:
        return import_file(TARGET_FILE)
    except Exception:
        if _start_errors:
            raise _start_errors[0] from None
        raise


def import_file(file: str) -> ModuleType:
    stem, extension = os.path.splitext(file)
    stem = stem.removesuffix("/__init__")
    home = _import_root(file)
    bases = []
    for top in dict.fromkeys([HOME, ROOT]):
        is_source_root = home != top and not os.path.isfile(f"{top}/src/__init__.py")
        bases += [f"{top}/src", top] if is_source_root else [top]
    bases.append(home)
    package = ""
    for base in bases:
        parts = os.path.relpath(stem, base).split("/")
        if any("." in part for part in parts[:-1]) or not _leads_to_project(parts[0], base):
            continue
        if extension == ".py" and "." not in parts[-1]:
            try:
                return import_module(".".join(parts))
            except ImportError as error:
                needs_outer_package = "beyond top-level" in str(error) or (
                    base == HOME and "no known parent" in str(error)
                )
                if base == bases[-1] or not needs_outer_package:
                    raise
        package = package or ".".join(parts[:-1])
    return _load_by_path(file, package, os.path.basename(stem).replace(".", "_"))


def _leads_to_project(top: str, base: str) -> bool:
    if top in sys.builtin_module_names:
        return False
    spec = getattr(sys.modules[top], "__spec__", None) if top in sys.modules else PathFinder.find_spec(top)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(place in (f"{base}/{top}", f"{base}/{top}.py") for place in places)


def _load_by_path(file: str, package: str, stem: str) -> ModuleType:
    name = f"{package}.{stem}" if package else stem
    module = ModuleType(name)
    module.__file__, module.__package__ = file, package
    sys.modules.setdefault(name, module)
    SourceFileLoader(name, file).exec_module(module)
    return module


def _import_root(file: str) -> str:
    """The folder above the file's outermost package."""
    folder = os.path.dirname(file)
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
