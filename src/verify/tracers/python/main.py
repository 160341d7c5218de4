"""Reads an Order on standard input, runs its probe, and writes the events of `trace.ts` to descriptor 3."""

import os
import sys

PACKAGE = "overclaim-tracer"


def main() -> None:
    folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) not in (folder, os.getcwd())]
    preloaded = set(sys.modules)
    package = type(sys)(PACKAGE)
    package.__path__ = [folder]
    sys.modules[PACKAGE] = package
    entry = f"{PACKAGE}.project.prepare" if sys.argv[1:] == ["prepare"] else f"{PACKAGE}.run"
    __import__(entry, fromlist=["run"]).run(preloaded)


if __name__ == "__main__":
    main()
