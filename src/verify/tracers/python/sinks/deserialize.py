"""Deserialisation, with the classes and functions that the data made it look up."""

from __future__ import annotations

from types import CodeType

from ..attribution import record
from ..values import MAX_TEXT, to_text
from ..wrapping import observe, safely, within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOADERS = {
    "_pickle:loads": "pickle",
    "_pickle:load": "pickle",
    "pickle:_loads": "pickle",
    "pickle:_load": "pickle",
    "dill:loads": "dill",
    "dill:load": "dill",
    "marshal:loads": "marshal",
    "marshal:load": "marshal",
    "yaml:load": "yaml",
    "jsonpickle.unpickler:decode": "jsonpickle",
}


def install() -> dict[str, Any]:
    for place, via in LOADERS.items():
        wrap(place, _around(via))
    for method in ("find_python_name", "find_python_module"):
        observe(f"yaml.constructor:FullConstructor.{method}", _yaml_name, after=True)
    observe("jsonpickle.unpickler:loadclass", _jsonpickle_name, after=True)
    return {"pickle.find_class": lambda module, name: _looked_up("pickle", f"{module}.{name}")}


def _around(via: str) -> Any:
    def around(call: Any, args: Any, kwargs: Any) -> Any:
        data = safely(_data, next(iter([*args, *kwargs.values()]), "")) or ""
        built: list[str] = []
        try:
            result = within.run("deserialize", built, call, args, kwargs)
            if type(result) is CodeType:
                built.append("types.CodeType")
            return result
        finally:
            safely(record, "deserialize", via=via, data=data, built=built)

    return around


def _data(source: Any) -> str:
    if not hasattr(source, "read"):
        return to_text(source)
    if type(source).__module__ != "_io" or not source.seekable():
        return ""
    place = source.tell()
    try:
        return to_text(source.read(MAX_TEXT))
    finally:
        source.seek(place)


def _yaml_name(_found: Any, _loader: Any, name: str, *_: Any, **__: Any) -> None:
    _looked_up("yaml", name)


def _jsonpickle_name(found: Any, name: str, *_: Any, **__: Any) -> None:
    if found is not None:
        _looked_up("jsonpickle", name)


def _looked_up(via: str, name: str) -> None:
    built = within.operations.get("deserialize")
    if built is None:
        # A loader used as an object, such as an `Unpickler`, bypasses the wrappers, so its data is unknown.
        record("deserialize", via=via, data="", built=[to_text(name)])
    elif name not in built and len(built) < 100:
        built.append(to_text(name))
