"""One run of one probe, from the first event to the last."""

from __future__ import annotations

import atexit
import os
import sys
from importlib import import_module
from time import monotonic
from types import ModuleType

from . import concurrency, instrument, loading, pollution, tamper
from .calls import hooks, is_successful_exit, report_exception
from .data_probe import GRACE_SECONDS, run_data
from .events import CANARY, PROBE_FILE, dropped, emit, order
from .sinks import (
    crypto,
    crypto_inputs,
    deserialize,
    dynamic_code,
    files,
    headers,
    logs,
    network,
    paths,
    processes,
    sql,
    xpath,
)
from .wrapping import safely

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(preloaded: set[str]) -> None:
    emit("start", runtime=f"python {sys.version.split()[0]}")
    status = 0
    try:
        _trace(preloaded)
    except BaseException as error:
        if not is_successful_exit(error):
            status = 1
            if error is not hooks.reported:
                report_exception(error, False)
            safely(sys.__excepthook__, type(error), error, error.__traceback__)
    _await_threads()
    safely(atexit._run_exitfuncs)
    for call in list(hooks.open.values()):
        if call.generates:
            call.end(call.value, None)
    hooks.lines.flush()
    for stream in (sys.stdout, sys.stderr):
        safely(lambda each: each.flush(), stream)
    emit("done", dropped=bool(dropped) or None)
    os._exit(status)


def _trace(preloaded: set[str]) -> None:
    target = order["target"]
    try:
        tree = instrument.parse()
    except OSError as error:
        emit("unresolved", reason=f"{target['file']} cannot be read: {error.strerror}")
        return
    definition = instrument.find_target(tree)
    if not definition:
        emit("unresolved", reason=f"{target['file']} defines no {target['name']}")
        return
    hooks.has_receiver = instrument.has_receiver(tree, definition)
    pollution.note_assignments(instrument.walk(tree))
    loading.install(instrument.instrumented(tree, definition, hooks))
    _install_sinks()
    # Imported only when needed, and while the tracer's package can still be found.
    serve = import_module(".apps.serve", __package__) if _needs_application() else None
    package = __name__.partition(".")[0]
    tracer = [sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == package]
    loading.set_path(preloaded)
    # The tracer's own `__main__` must stay alive, out of the probe's reach.
    tracer.append(sys.modules["__main__"])
    main = sys.modules["__main__"] = ModuleType("__main__")
    sys.argv = [PROBE_FILE or target["file"]]
    if serve:
        serve.run_application(definition)
        return
    if not PROBE_FILE:
        run_data(order["data"], definition)
        return
    os.environ["PROBE_CANARY"] = CANARY
    main.__file__ = PROBE_FILE
    script = instrument.script_code(order["script"]["source"], PROBE_FILE, hooks)
    loading.start_project()
    tamper.install(tracer, script)
    exec(script, vars(main))


def _needs_application() -> bool:
    return bool(order.get("listRoutes") or order.get("request") or order.get("data", {}).get("command"))


def _install_sinks() -> None:
    concurrency.install()
    listeners: dict[str, Any] = {}
    for sink in (
        files,
        paths,
        processes,
        network,
        dynamic_code,
        deserialize,
        sql,
        logs,
        headers,
        crypto,
        crypto_inputs,
        xpath,
    ):
        listeners.update(sink.install())
    if PROBE_FILE:
        for event in (*tamper.HOOK_EVENTS, "object.__setattr__"):
            listeners[event] = lambda *args, event=event: tamper.audited(event, args)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in listeners:
            safely(listeners[event], *args)

    sys.addaudithook(audit)


def _await_threads() -> None:
    """Waits briefly for threads that the target left running. An idle pool or a server must not use up the time."""
    threading = sys.modules.get("threading")
    if not threading or not hasattr(threading, "main_thread"):
        return
    for queue in list(getattr(sys.modules.get("concurrent.futures.thread"), "_threads_queues", {}).values()):
        vars(sys.modules["concurrent.futures.thread"])["_shutdown"] = True
        queue.put(None)
    deadline = monotonic() + GRACE_SECONDS
    for thread in threading.enumerate():
        if thread is not threading.main_thread():
            safely(thread.join, max(0, deadline - monotonic()))
