"""Says why a project did not load, and what to do about it."""

from __future__ import annotations

from ..events import ROOT, in_workspace


def explain(error: BaseException) -> str:
    place = ""
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if in_workspace(file):
            place = f" at {file[len(ROOT) + 1 :]}:{step.tb_lineno}"
        step = step.tb_next
    remedy = "Give what it needs under env or setup in overclaim.verify.yaml."
    if isinstance(error, ModuleNotFoundError):
        remedy = "Install the project's packages in a virtual environment in its folder, such as .venv."
    elif isinstance(error, SyntaxError):
        remedy = "Correct the file, or make a .venv with the version of Python that the project needs."
    return f"{type(error).__name__}{place}: {str(error)[:4000].rstrip('.')}. {remedy}"
