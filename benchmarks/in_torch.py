"""Hands batches to a script in PyTorch's own environment, and reads what it saved."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pan_common.io.errors import PanError
from pan_common.runtime.hardware import cores

Batches = list[dict[str, np.ndarray]]


def run_in_torch(
    python: Path, script: str, arguments: Sequence[object], batches: Batches, work: Path
) -> dict[str, np.ndarray]:
    given, returned = work / "torch-batches.npz", work / "torch-results.npz"
    np.savez(given, *([b["token_ids"], b["segment_ids"], b["padding_mask"]] for b in batches))
    command = [python, "-P", Path(__file__).with_name(script), *arguments, cores(), given, returned]
    if subprocess.run(list(map(str, command))).returncode:
        raise PanError(f"{python} could not run {script} with torch and transformers.")
    with np.load(returned) as results:
        return dict(results)
