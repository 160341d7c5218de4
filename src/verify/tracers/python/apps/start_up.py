"""Does the set-up that a project leaves to the way it is started, such as creating its tables."""

from __future__ import annotations

import ast
import linecache
import re
from contextlib import suppress
from types import ModuleType

MAIN_GUARD = "__name__ == '__main__'"
# A statement that starts a server or reads the command line is no set-up.
STARTS_PROGRAM = re.compile(r"\b(run|run_\w+|\w*serve\w*|main|cli|exit|input|parse_args|argv|sleep)\b|^while ")


def run_main_block(module: ModuleType) -> None:
    """Runs the statements under `if __name__ == "__main__"`, less those that start the program."""
    file = str(module.__file__)
    source = "".join(linecache.getlines(file))
    if "__main__" not in source:
        return
    blocks = [
        each for each in ast.parse(source).body if isinstance(each, ast.If) and ast.unparse(each.test) == MAIN_GUARD
    ]
    for statement in [each for block in blocks for each in block.body]:
        if not STARTS_PROGRAM.search(ast.unparse(statement)):
            with suppress(Exception, SystemExit):
                exec(compile(ast.Module([statement], []), file, "exec"), vars(module))
