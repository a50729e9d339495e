"""What whole commands cost, measured in turn so that a change of the machine's speed falls on all alike."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from pan_common.io.errors import PanError

BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    """The peak of its largest process. That begins at the peak of the process that measures it."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} CPU s, {self.gigabytes:.2f} GB"


class Command(NamedTuple):
    arguments: Sequence[object]
    """A module and what follows it."""

    environment: Mapping[str, str] | None = None
    folder: Path | None = None


def cost_of(command: Command, watch: Callable[[int], None] = lambda _: None) -> Cost:
    """`watch` is given the process's number as it starts."""
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, command.arguments)],
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env=command.environment,
            cwd=command.folder,
        )
        watch(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            said = messages.read().decode(errors="replace")[-1000:].strip()
            raise PanError(f"{command.arguments[0]} ended with status {process.returncode}: {said}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * BYTES_PER_RSS_UNIT / 1e9)


def joint_gigabytes(command: Command) -> float:
    """The peak of all its processes together, with what they share counted once. Looking takes time, so
    this is a run of its own. Only Linux says how much is shared, and only there do our commands fork."""
    sums = [0]

    def watch(number: int) -> None:
        process = psutil.Process(number)
        while sys.platform == "linux" and process.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.Error):  # one has just ended
                sums.append(sum(own.memory_full_info().pss for own in (process, *process.children(True))))
            time.sleep(0.01)

    return max(cost_of(command, watch).gigabytes, max(sums) / 1e9)


def side_by_side(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """Medians. A round before the others fills the caches of bytecode, exports and the disk."""
    measured = [list(map(cost_of, commands)) for _ in range(rounds + 1)][1:]
    return [Cost(*map(median, zip(*own, strict=True))) for own in zip(*measured, strict=True)]
