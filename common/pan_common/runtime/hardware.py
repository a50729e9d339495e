"""What the machine that runs us offers, which may differ from the one that built the image."""

import os
import sys
from functools import cache
from pathlib import Path

DRIVER_FILES = ("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1")  # on Linux, and under Windows' WSL

_TOPOLOGY = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
_QUOTA_FILES = (  # a time and its period, in each version of control groups
    ["/sys/fs/cgroup/cpu.max"],
    ["/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"],
)


@cache
def cores() -> int:
    """Physical cores we may use, a container's CPU quota included."""
    siblings = [_text_of(_TOPOLOGY.format(number)) for number in range(os.cpu_count() or 1)]
    if sys.platform != "linux" or not all(siblings):
        import joblib  # it knows every system, but takes as long to import as NumPy

        return joblib.cpu_count(only_physical_cores=True)
    allowed = min(
        len(os.sched_getaffinity(0)), _quota(), int(os.environ.get("LOKY_MAX_CPU_COUNT", sys.maxsize))
    )
    return max(allowed, 1) if allowed < len(siblings) else len(set(siblings))


def _quota() -> int:
    for files in _QUOTA_FILES:
        words = " ".join(map(_text_of, files)).split()
        if len(words) == 2 and words[0].isdigit():
            return -(-int(words[0]) // int(words[1]))
    return sys.maxsize


def _text_of(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""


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
