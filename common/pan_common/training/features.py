"""Named arrays with a row for each trial, which a run that resumes reads back."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pan_common.io.files import drafting

Features = dict[str, np.ndarray]


def concatenated(parts: Sequence[Features]) -> Features:
    """A trial that found no pairs is empty."""
    parts = [part for part in parts if part]
    return {name: np.concatenate([part[name] for part in parts]) for name in (parts[0] if parts else ())}


def kept_trials(file: Path, compute: Callable[[], Features]) -> Features:
    """Computed once, so that a run that resumes reads them from `file`."""
    if not file.exists():
        features = compute()
        with drafting(file) as draft:
            np.savez(draft, allow_pickle=False, **features)
    with np.load(file) as saved:
        return dict(saved)
