"""The two kinds of mistake that get a plain message instead of a traceback."""

import traceback
from pathlib import Path


class ClaimError(Exception):
    """A claim is malformed. Its verdict is `error`."""


class UsageError(ValueError):
    """A call is wrong. The command line exits with status 2."""


def explain(error: BaseException, file: str) -> str:
    """The cause in one line, with the deepest line of `file` that led to it."""
    text = str(error) if isinstance(error, ClaimError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == Path(file).name]
    return f"{text} ({Path(file).name}, line {lines[-1]})" if lines else text
