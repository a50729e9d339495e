"""Failures that a command reports in one message, never as a traceback."""


class PanError(Exception):
    """The run failed."""

    exit_status = 1


class UsageError(PanError):
    """Wrong usage, or no usable input."""

    exit_status = 2
