"""What the machine that runs us offers, which may differ from the one that built the image."""

import ctypes
import platform
from functools import cache
from pathlib import Path


@cache
def cores() -> int:
    """Cores we may use, a container's CPU quota included."""
    import joblib

    return joblib.cpu_count(only_physical_cores=True)


def keep_freed_memory() -> None:
    """glibc hands large freed blocks back to the system, and a training step then spends half its time
    faulting them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_max, arena_max = -1, -2, -4, -8  # from malloc.h
        for option, value in {trim_threshold: 1 << 30, top_pad: 1 << 26, mmap_max: 0, arena_max: 1}.items():
            ctypes.CDLL(None).mallopt(option, value)


def has_vnni() -> bool:
    description = Path("/proc/cpuinfo")
    return description.exists() and "_vnni" in description.read_text()


def has_nvidia_driver() -> bool:
    return Path("/dev/nvidiactl").exists()
