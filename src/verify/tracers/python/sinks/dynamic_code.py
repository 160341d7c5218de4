"""Text that is run as code, or compiled as a template."""

from __future__ import annotations

from sys import _getframe

from ..attribution import record
from ..values import MAX_TEXT, to_text
from ..wrapping import observe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These libraries generate and run code in ordinary use, which is not recorded.
GENERATORS = {
    "dataclasses",
    "collections",
    "typing",
    "annotationlib",
    "inspect",
    "attr",
    "jinja2",
    "mako",
    "pydantic",
    "sqlalchemy",
}
# The text last compiled under each file name. Only running it makes an event.
_compiled: dict[str, str] = {}
_latest = [""]


def install() -> dict[str, Any]:
    observe("jinja2.environment:Environment.from_string", _template("jinja2"))
    observe("jinja2.environment:Environment.compile_expression", _template("jinja2"))
    observe("mako.template:Template.__init__", lambda _self, text=None, *_, **__: _template("mako")(None, text))
    observe("django.template.base:Template.__init__", _template("django"))
    observe("tornado.template:Template.__init__", _template("tornado"))
    return {"compile": _compile, "exec": _run}


def _template(via: str) -> Any:
    def see(_self: Any, source: Any, *_: Any, **__: Any) -> None:
        if isinstance(source, (str, bytes)):
            record("code", via=via, source=to_text(source))

    return see


def _compile(source: Any, filename: Any) -> None:
    """A syntax tree comes with no file name, and stands for the text that was parsed last."""
    if isinstance(source, bytes):
        source = source[: 4 * MAX_TEXT].decode("utf-8", "replace")
    if isinstance(source, str):
        _latest[0] = _compiled[str(filename)] = to_text(source)
    else:
        _compiled[""] = _latest[0]


def _run(code: Any) -> None:
    tree = _compiled.pop("", None)
    source = _compiled.pop(code.co_filename, tree)
    # Above this function are `safely` and the audit hook.
    caller = _getframe(3)
    module = str(caller.f_globals.get("__name__")).partition(".")[0]
    if module in GENERATORS or module == __name__.partition(".")[0]:
        return
    if source is not None:
        record("code", via="eval" if "eval" in caller.f_code.co_names else "exec", source=source)
