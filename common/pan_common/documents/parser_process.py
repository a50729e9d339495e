"""A process that answers one request after another, and that can be stopped at a time limit.

A pool of the standard library cannot stop one task, and starts by running the caller's main module again.
"""

import faulthandler
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_MARK = b"\x1eanswer "  # sets an answer apart from whatever a library prints


class ParserCrashError(Exception):
    """With the process's last words."""


class ParserProcess:
    """Starts at the first request, and again after a crash or a timeout. `source` has to call `serve`."""

    def __init__(self, source: str) -> None:
        self._command = [sys.executable, "-P", "-c", source]
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: list[object], seconds: float) -> Any:
        process, expired = self._running(), threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(seconds, expire)
        timer.daemon = True
        try:
            timer.start()
            answer = _exchange(process, [seconds, *request])
        except BaseException as error:
            self.close()
            if not (expired.is_set() and isinstance(error, ParserCrashError)):
                raise
        finally:
            timer.cancel()
        timer.join()
        if expired.is_set():
            self.close()
            raise TimeoutError
        return answer

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes the pipes, and waits
                process.kill()
            process.wait()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        return self._process


def _exchange(process: "subprocess.Popen[bytes]", request: list[object]) -> Any:
    assert process.stdin and process.stdout
    with suppress(OSError):  # it has died, and its output says why
        process.stdin.write(f"{json.dumps(request)}\n".encode())
        process.stdin.flush()
    last_words = b""
    for line in process.stdout:
        if not line.startswith(_MARK):
            last_words = line.strip() or last_words
        elif line.endswith(b"\n"):
            return json.loads(line.removeprefix(_MARK))
    cause = last_words.decode(errors="replace")
    raise ParserCrashError(cause or f"its reader ended with status {process.wait()}")


def serve(answer: Callable[..., object]) -> None:
    """Ends with its input, and so with the caller."""
    for line in sys.stdin.buffer:
        seconds, *request = json.loads(line)
        faulthandler.dump_traceback_later(2 * seconds + 1, exit=True)  # in case the caller has been killed
        sys.stdout.buffer.write(b"\n" + _MARK + json.dumps(answer(*request)).encode() + b"\n")
        sys.stdout.buffer.flush()
        faulthandler.cancel_dump_traceback_later()
