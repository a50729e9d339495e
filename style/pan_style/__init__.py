"""Finds where the author changes inside a document."""

import logging
from typing import TYPE_CHECKING, Any

from pan_common.io.errors import LimitError, PanError, UsageError
from pan_style.results import Analysis

if TYPE_CHECKING:
    from pan_style.detector import Detector
else:  # or type checkers would accept any name

    def __getattr__(name: str) -> Any:
        """Imports on first use, so that `--help` stays instant."""
        if name != "Detector":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pan_style.detector import Detector

        return Detector


__all__ = ["Analysis", "Detector", "LimitError", "PanError", "UsageError"]

logging.getLogger(__name__).addHandler(logging.NullHandler())
