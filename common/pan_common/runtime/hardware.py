"""What the machine that runs us offers, which may differ from the one that built the image."""

import os
from functools import cache
from pathlib import Path

DRIVER_FILES = ("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1")  # on Linux, and under Windows' WSL


@cache
def cores() -> int:
    """Cores we may use, a container's CPU quota included."""
    import joblib

    return joblib.cpu_count(only_physical_cores=True)


def has_vnni() -> bool:
    return _has_flag("_vnni")


def has_bfloat16() -> bool:
    return _has_flag("avx512_bf16")  # processors with AMX have it too


def _has_flag(part: str) -> bool:
    description = Path("/proc/cpuinfo")
    return description.exists() and part in description.read_text()


def has_nvidia_driver() -> bool:
    """And the user has not hidden the GPUs."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not is_hidden and any(Path(path).exists() for path in DRIVER_FILES)
