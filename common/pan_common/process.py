"""Every change to process-wide state that code outside `cli/` needs. docs/python.md lists those of the API.

All but the last two are undone when their block ends.
"""

import ctypes
import gc
import logging
import os
import platform
import secrets
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_one_change_at_a_time = threading.RLock()  # or one thread would restore what another has changed
_one_blas_change_at_a_time, _blas_limit, _blas_holders = threading.RLock(), ExitStack(), 0


# What the Python API needs, to keep its promises: it prints nothing, and nothing reports on its use.


@contextmanager
def importing_tensorflow() -> Iterator[None]:
    """Its C++ side writes to descriptor 2 while it loads, partly before it reads its log level."""
    with _one_change_at_a_time, _environment(**_unless_set(TF_CPP_MIN_LOG_LEVEL="3")), ExitStack() as stack:
        with suppress(OSError):  # the descriptor may be closed
            original = os.dup(2)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, 2)
            if sys.stderr:
                sys.stderr.flush()
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield


@contextmanager
def tensorflow_warnings_dropped() -> Iterator[None]:
    """It warns of retracing whenever a program has run a few models."""

    def is_error(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.ERROR

    logger = logging.getLogger("tensorflow")
    logger.addFilter(is_error)
    try:
        yield
    finally:
        logger.removeFilter(is_error)


@contextmanager
def importing_openvino() -> Iterator[None]:
    """It reports to its makers unless this package is missing at import. Then it binds a stub for good."""
    name = "openvino_telemetry"
    with _one_change_at_a_time:
        before = {name: sys.modules[name]} if name in sys.modules else {}
        sys.modules[name] = None  # type: ignore[assignment]
        try:
            yield
        finally:
            del sys.modules[name]
            sys.modules.update(before)


@contextmanager
def hub_telemetry_off() -> Iterator[None]:
    """Hugging Face reads its variable only at import, which may have been the caller's."""
    from unittest.mock import patch

    with _one_change_at_a_time, patch("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True):
        yield


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Or the last digits would depend on the number of cores. Blocks may overlap, in any threads."""
    from threadpoolctl import threadpool_limits

    global _blas_holders
    with _one_blas_change_at_a_time:
        if not _blas_holders:
            _blas_limit.enter_context(threadpool_limits(1, "blas"))
        _blas_holders += 1
    try:
        yield
    finally:
        with _one_blas_change_at_a_time:
            _blas_holders -= 1
            if not _blas_holders:
                _blas_limit.close()


# What only the commands need.


@contextmanager
def tensorflow_for_a_command(threads: int) -> Iterator[None]:
    """Left alone, TensorFlow starts a thread for each of the host's cores, whatever a container's quota."""
    settings = _unless_set(TF_CPP_MIN_LOG_LEVEL="3", TF_NUM_INTRAOP_THREADS=str(threads))
    with _environment(**settings), tensorflow_warnings_dropped():
        yield


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Imports and results make many objects and few circles, so Python's usual search for those is wasted."""
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def tensorflow_with_onednn() -> AbstractContextManager[None]:
    """Around its import. It leaves oneDNN off with AVX2 alone, where fine-tuning gains a quarter by it."""
    return _environment(**_unless_set(TF_ENABLE_ONEDNN_OPTS="1"))


@contextmanager
def keeping_signal_handlers() -> Iterator[None]:
    """Afterwards, put back the stop signals' handlers as they are now."""
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def ray_driver() -> Iterator[None]:
    """No usage report. Ray tells of lost workers on standard output, which is for results."""
    with _environment(RAY_USAGE_STATS_ENABLED="0"), redirect_stdout(sys.stderr):
        yield


@contextmanager
def ray_on_loopback() -> Iterator[None]:
    """Ray nodes started inside this block use loopback and contact nothing else."""
    from unittest.mock import patch

    with (
        _environment(
            # Despite its name this holds on Linux too. Ray reads it at import; its processes inherit it.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            RAY_USAGE_STATS_ENABLED="0",
            # Given no token, Ray would save one in the home folder, which a container's user may lack.
            RAY_AUTH_MODE="token",
            RAY_AUTH_TOKEN=secrets.token_hex(),
        ),
        # Even with the dashboard and usage reporting off, Ray starts an API server whose only job is usage
        # statistics, and which asks the cloud providers' metadata addresses. No setting leaves it out.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def become_one_core_worker() -> None:
    """Ray runs a worker on every core, and lets each see the GPUs that it did not ask for."""
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    os.environ["LOKY_MAX_CPU_COUNT"] = os.environ["TF_NUM_INTRAOP_THREADS"] = "1"  # `cores` obeys the first


def keep_freed_memory() -> None:
    """glibc hands large freed blocks back to the system, and a training step then spends half its time
    faulting them in again, and an embedding a tenth."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_max, arena_max = -1, -2, -4, -8  # from malloc.h
        for option, value in {trim_threshold: 1 << 30, top_pad: 1 << 26, mmap_max: 0, arena_max: 1}.items():
            ctypes.CDLL(None).mallopt(option, value)


def _unless_set(**variables: str) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in os.environ}


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
