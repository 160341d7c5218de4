"""Path expressions given to lxml and ElementTree."""

from __future__ import annotations

import sys

from ..attribution import record
from ..values import to_text
from ..wrapping import observe, on_import, safely

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

METHODS = ("xpath", "find", "findall", "findtext", "iterfind")


def install() -> dict[str, Any]:
    # Each of ElementTree's searches ends here, unless the path is a bare tag.
    observe("xml.etree.ElementPath:iterfind", lambda _element, path, *_, **__: _expression(path))
    on_import("lxml.etree", lambda etree: safely(_install_lxml, etree))
    return {}


def _expression(text: Any) -> None:
    if isinstance(text, (str, bytes)):
        record("xpath", text=to_text(text))


def _install_lxml(etree: Any) -> None:
    for kind in (etree._Element, etree._ElementTree):
        # A compiled class refuses `setattr`, so the dictionary behind its read-only view is changed.
        members = __import__("gc").get_referents(vars(kind))[0]
        members.update({name: _recording(members[name]) for name in METHODS})
    sys._clear_type_cache()
    for name in ("XPath", "ETXPath"):
        base = getattr(etree, name)
        setattr(etree, name, type(name, (base,), {"__init__": _recording(base.__init__), "__module__": "lxml.etree"}))


def _recording(original: Any) -> Any:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        _expression(args[0] if args else kwargs.get("_path", kwargs.get("path")))
        return original(self, *args, **kwargs)

    return method
