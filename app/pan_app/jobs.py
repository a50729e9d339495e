"""Reading and answering run in processes of their own, so that they can be stopped."""

import re
import secrets
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from pan_app.questions import in_page_words

_PROGRESS = re.compile(r"^[\w-]+: ([\w-]+).*: (\d+) of (\d+) \w+ about \S+ left$", re.MULTILINE)
_ERROR = re.compile(r"^[\w-]+: error: (.*)", re.MULTILINE | re.DOTALL)
_STAGES = {"reading": "Reading", "embedding": "Measuring the style", "resampling": "Testing the groups"}


@dataclass
class Job:
    folder: Path
    files: int = 0  # dropped so far
    size: int = 0  # their bytes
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
            stage, done, total = [("", "", ""), *_PROGRESS.findall(messages.replace(",", ""))][-1]
            stage = stage and _STAGES.get(stage, "Comparing")
            return {"running": True, "stage": stage, "done": done, "total": total}
        if error := _ERROR.search(messages):
            return {"error": in_page_words(error[1].strip())}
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

    def remove(self, name: str) -> None:
        if job := self.by_name.pop(name, None):
            if job.process:
                job.process.terminate()  # a command ends its own helpers, within two seconds
                job.process.wait()
            shutil.rmtree(job.folder, ignore_errors=True)

    def close(self) -> None:
        with ThreadPoolExecutor() as pool:  # all at once, since pan-app too has two seconds to end
            pool.map(self.remove, list(self.by_name))
