"""Decides whether two texts share an author."""

import logging
from typing import TYPE_CHECKING, Any

from pan_common.io.errors import LimitError, PanError, UsageError
from pan_verify.collection_results import Attribution, Grouping
from pan_verify.results import Verdict
from pan_verify.trial_results import Screening, Validation

if TYPE_CHECKING:
    from pan_verify.verifier import Verifier
else:  # or type checkers would accept any name

    def __getattr__(name: str) -> Any:
        """Imports on first use, so that `--help` stays instant."""
        if name != "Verifier":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pan_verify.verifier import Verifier

        return Verifier


__all__ = [
    "Attribution",
    "Grouping",
    "LimitError",
    "PanError",
    "Screening",
    "UsageError",
    "Validation",
    "Verdict",
    "Verifier",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
