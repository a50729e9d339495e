"""What the machine that runs us offers, which may differ from the one that built the image."""

from functools import cache
from pathlib import Path


@cache
def cores() -> int:
    """Cores we may use, a container's CPU quota included."""
    import joblib

    return joblib.cpu_count(only_physical_cores=True)


def has_vnni() -> bool:
    description = Path("/proc/cpuinfo")
    return description.exists() and "_vnni" in description.read_text()


def has_nvidia_driver() -> bool:
    return Path("/dev/nvidiactl").exists()
