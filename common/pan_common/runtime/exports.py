"""The cache of OpenVINO exports."""

import hashlib
import logging
import os
import uuid
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from pan_common.io.files import drafting
from pan_common.runtime.openvino_backend import ov

log = logging.getLogger(__name__)


def cached(weights: str, code: Sequence[str], export: Callable[[], ov.Model]) -> ov.Model:
    """`weights` identifies the model, and `code` names the packages whose source shapes its graph."""
    root = Path(os.environ.get("PAN_CACHE") or Path.home() / ".cache" / "pan-authorship")
    content = [weights, *map(_source_digest, code), ov.get_version()]
    graph = root / f"{hashlib.sha256(repr(content).encode()).hexdigest()[:32]}.xml"
    constants = graph.with_suffix(".bin")
    try:
        return ov.Core().read_model(graph, constants)
    except RuntimeError:  # absent or damaged
        log.info("Exporting a network to OpenVINO, for this and later runs.")
    model, writer = export(), uuid.uuid4().hex
    try:
        root.mkdir(parents=True, exist_ok=True)
        with drafting(graph, writer) as draft, drafting(constants, writer):  # OpenVINO writes both
            ov.save_model(model, draft, compress_to_fp16=False)
    except (OSError, RuntimeError) as error:
        log.warning("The export cannot be kept in %s (%s). Set PAN_CACHE to a writable folder.", root, error)
    return model


@cache
def _source_digest(package: str) -> str:
    """Text files count, since the sample that int8 is fitted on is one."""
    sources = sorted(file for file in Path(str(files(package))).rglob("*") if file.suffix in (".py", ".txt"))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sources)).hexdigest()
