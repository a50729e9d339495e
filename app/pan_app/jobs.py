"""Reading and answering run in processes of their own, so that they can be stopped."""

import re
import secrets
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

_PROGRESS = re.compile(r"^[\w-]+: ([\w-]+).*: ([\d,]+) of ([\d,]+) \w+, about \S+ left$", re.MULTILINE)
_ERROR = re.compile(r"^[\w-]+: error: (.*)", re.MULTILINE | re.DOTALL)
_STAGES = {"reading": "Reading", "embedding": "Measuring the style", "resampling": "Testing the groups"}


@dataclass
class Job:
    folder: Path
    files: int = 0
    size: int = 0
    """Both are of what was dropped."""

    process: "subprocess.Popen[bytes] | None" = None

    def start(self, command: list[str]) -> None:
        with (self.folder / "messages").open("wb") as messages:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pan_app.worker", *command],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=messages,
            )

    def state(self) -> dict[str, object]:
        status = self.process.poll() if self.process else 0
        messages = (self.folder / "messages").read_text(encoding="utf-8", errors="replace")
        if status is None:
            stage, done, total = [("", "0", "0"), *_PROGRESS.findall(messages)][-1]
            counts = {"done": int(done.replace(",", "")), "total": int(total.replace(",", ""))}
            return {"running": True, "stage": _STAGES.get(stage, "Comparing") if stage else "", **counts}
        if error := _ERROR.search(messages):
            return {"error": error[1].strip()}
        if status not in (0, 1) or "Traceback" in messages:  # 1 alone means that a text was left out
            return {"error": f"The work broke off with status {status}, perhaps for lack of memory."}
        return {}


@dataclass
class Jobs:
    folder: Path
    by_name: dict[str, Job] = field(default_factory=dict)

    def add(self) -> Job:
        job = Job(self.folder / secrets.token_hex(8))
        job.folder.mkdir()
        return self.by_name.setdefault(job.folder.name, job)

    def remove(self, *names: str) -> None:
        leaving = [job for name in names if (job := self.by_name.pop(name, None))]
        for job in leaving:
            if job.process:
                job.process.terminate()  # a command ends its own helpers, within two seconds
        for job in leaving:
            if job.process:
                job.process.wait()
            shutil.rmtree(job.folder, ignore_errors=True)

    def close(self) -> None:
        self.remove(*self.by_name)
