"""Failures that a command reports in one message, never as a traceback."""


class PanError(Exception):
    """The run failed."""

    exit_status = 1


class UsageError(PanError):
    """Wrong usage, or no usable input."""

    exit_status = 2


class ArgumentTypeError(UsageError, TypeError):
    """An argument of the Python API has the wrong type or shape."""


class LimitError(PanError):
    """Input lies past a stated limit."""


def describe(error: Exception) -> str:
    if isinstance(error, PanError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"
