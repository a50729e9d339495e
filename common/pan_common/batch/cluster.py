"""Answering chunks on a Ray cluster. The driver sends the workers both the problems and the model."""

import logging
import os
import re
import socket
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pan_common import DISTRIBUTION, process
from pan_common.batch.tasks import Outcome, System
from pan_common.io.errors import PanError, UsageError, describe
from pan_common.io.scratch import scratch_folder

LOCAL = "local"
ADDRESS = re.compile(r"local|auto|(ray://)?(?P<host>[^\s/]+):(?P<port>\d{1,5})")
CONNECT_SECONDS = 10
CHUNKS_AHEAD_PER_CPU = 2
RETRIES_AFTER_WORKER_LOSS = 5

_worker_models: dict[str, Any] = {}


def check_usable(address: str) -> None:
    if not (parts := ADDRESS.fullmatch(address)):
        raise UsageError(f"--ray takes local, auto, HOST:PORT or ray://HOST:PORT, not {address!r}")
    if find_spec("ray") is None:
        raise UsageError(f"--ray needs Ray, which is not installed: pip install '{DISTRIBUTION}[ray]'")
    if parts["host"]:
        try:  # Ray itself would retry a mistyped address for many minutes
            socket.create_connection((parts["host"].strip("[]"), int(parts["port"])), CONNECT_SECONDS).close()
        except (OSError, UnicodeError) as error:
            raise PanError(f"no Ray cluster answers at {address}: {describe(error)}") from error


@contextmanager
def connected(address: str) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(process.ray_driver())
        options: dict[str, Any] = {}
        if address == LOCAL:
            stack.enter_context(process.ray_on_loopback())
            # $TMPDIR can be too long for a socket's path.
            root = os.environ.get("RAY_TMPDIR", "/tmp" if os.name == "posix" else None)
            scratch = stack.enter_context(scratch_folder(root))
            options = {"include_dashboard": False, "_temp_dir": str(scratch)}  # or its logs would stay
        import ray

        stack.callback(ray.shutdown)
        try:
            with process.keeping_signal_handlers():  # Ray installs its own for SIGTERM
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except Exception as error:
            raise PanError(f"cannot use the Ray cluster at {address}: {error}") from error
        yield


@dataclass(frozen=True)
class _Job:
    """What a worker needs besides the questions. It fetches the model's files only once."""

    id: str
    version: str
    system: System
    runtime: str
    files: Any

    def load(self) -> Any:
        import ray

        if version(DISTRIBUTION) != self.version:
            raise PanError(f"a worker has {DISTRIBUTION} {version(DISTRIBUTION)}, but this is {self.version}")
        process.become_one_core_worker()
        with scratch_folder() as folder:
            for name, content in ray.get(self.files).items():
                path = folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            return self.system.load(folder, self.runtime)


def _answer(job: _Job, questions: Sequence[Any]) -> list[Outcome]:
    if job.id not in _worker_models:
        _worker_models[job.id] = job.load()
    return job.system.outcomes(_worker_models[job.id], questions)


def _read_files(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def solve(
    system: System, model_folder: Path, runtime: str, chunks: Iterable[Sequence[Any]]
) -> Iterator[list[Outcome]]:
    """Each chunk's outcomes, in order. Ray gives the chunks of a lost worker to another."""
    import ray

    job = _Job(uuid.uuid4().hex, version(DISTRIBUTION), system, runtime, ray.put(_read_files(model_folder)))
    answer = ray.remote(num_cpus=1, max_retries=RETRIES_AFTER_WORKER_LOSS)(_answer)
    pending: deque[Any] = deque()
    try:
        for questions in chunks:
            pending.append(answer.remote(job, questions))
            while len(pending) > CHUNKS_AHEAD_PER_CPU * max(ray.cluster_resources().get("CPU", 0), 1):
                yield ray.get(pending.popleft())
        while pending:
            yield ray.get(pending.popleft())
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        raise PanError(
            f"the Ray cluster failed: {describe(cause) if cause else error}. Every worker needs the same "
            f"{DISTRIBUTION} installed. Finished work is kept for the same command."
        ) from error
