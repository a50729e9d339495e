"""Time whole commands, each once, however many sections ask for it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.costs import BYTES_PER_RSS_UNIT
from benchmarks.samples import Sample
from pan_common.io.errors import PanError

TUNED, REFERENCE = "auto", "keras"


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    """Of its largest process."""

    probabilities: dict[str, list[float]]
    """By a digest of each problem's text."""
    output: Path

    def shifts_from(self, other: "Run") -> list[float]:
        """How far each of this run's probabilities lies from the other run's for the same problem."""
        return [
            abs(ours - theirs)
            for key, values in self.probabilities.items()
            for ours, theirs in zip(values, other.probabilities[key], strict=True)
        ]


def run_once(sample: Sample, model: str, runtime: str) -> Run:
    work = Path(tempfile.mkdtemp(dir=sample.folder.parent))
    record, output = work / "probabilities.jsonl", work / "output"
    arguments = ["-i", str(sample.folder), "-o", str(output), "--model", model, "--runtime", runtime]
    print(f"pan-{sample.system} --model {model} --runtime {runtime}: {sample.label}", file=sys.stderr)
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "benchmarks.recorder", sample.system, record, *arguments]
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise PanError(f"pan-{sample.system} --model {model} ended with status {process.returncode}.")
    probabilities = dict(map(json.loads, record.read_text().splitlines()))
    return Run(seconds, usage.ru_maxrss * BYTES_PER_RSS_UNIT / 1e9, probabilities, output)


# The first run of a model exports it and fills the disk cache; it is never the one that is timed.
warm_up = cache(run_once)
timed = cache(run_once)


def figures(sample: Sample, run: Run) -> dict[str, float]:
    """The headline figures that `evaluate` gives this run."""
    truth, answers = ("-i", "-a") if sample.system == "verify" else ("-t", "-p")
    command = [sys.executable, "-m", f"pan_{sample.system}", "evaluate"]
    scores = json.loads(
        subprocess.check_output([*command, truth, str(sample.folder), answers, str(run.output)])
    )
    return {
        key: value for key, value in scores.items() if key in ("auc", "overall") or key.endswith("f1_score")
    }
