"""A prediction run: stream the problems through a model in chunks, resuming where an earlier run ended."""

import hashlib
import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from itertools import chain, islice
from typing import Any

import msgspec

from pan_common import DISTRIBUTION, process
from pan_common.batch import cluster
from pan_common.batch.tasks import Outcome, Problem, System, Task, questions_of
from pan_common.batch.workspace import Workspace, writing_to
from pan_common.io.errors import PanError
from pan_common.io.forks import in_forks
from pan_common.io.progress import progress

Solver = Callable[[Iterable[Sequence[Any]]], Iterator[list[Outcome]]]
"""From each chunk's questions to its outcomes, in order."""

_MOST_PROCESSES = 2  # each adds a third to the memory; --ray takes more

log = logging.getLogger(__name__)


class Run:
    def __init__(self, system: System, workspace: Workspace, fingerprint: str, solve: Solver) -> None:
        self._system = system
        self._workspace = workspace
        self._identity = (version(DISTRIBUTION), fingerprint)
        self._solve = solve
        self._answered = self._failed = self._unreadable = 0
        self._model_has_worked = False
        self._last_failure = ""

    def results(
        self, tasks: Iterable[Task[Problem]], total: int
    ) -> Iterator[tuple[Task[Problem], Any | None]]:
        """Each task in order with its result, or with None after a message that names its fault."""
        chunks = self._system.chunks(tasks)
        done = 0
        for chunk in chunks:
            outcomes = self._workspace.journal.recall(self._digest(chunk))
            if outcomes is None:
                if done:
                    log.info(f"resuming after {done:,} of {total:,} {self._system.unit}")
                rest = self._compute(chain([chunk], chunks))
                for results in progress(rest, total, "answering", self._system.unit, done, size=len):
                    yield from results
                break
            yield from self._deliver(chunk, outcomes)
            done += len(chunk)
        self._check_model_works(after_failures=1)

    def finish(self) -> int:
        """Say how it went, and return the exit status."""
        unusable = self._failed + self._unreadable
        total = self._answered + unusable
        log.info(f"{self._answered:,} of {total:,} {self._system.unit} answered in {self._workspace.output}")
        if unusable:
            log.error(f"{unusable:,} unusable (named above); each got the neutral answer if it is owed one")
        return int(unusable > 0)

    def _digest(self, chunk: list[Task]) -> str:
        content = [self._identity, questions_of(chunk)]
        try:
            encoded = msgspec.msgpack.encode(content)  # it copies a text, where JSON looks at each character
        except (UnicodeEncodeError, OverflowError):  # half an emoji, or a huge number
            encoded = json.dumps(content).encode()
        return hashlib.sha256(encoded).hexdigest()

    def _compute(self, chunks: Iterator[list[Task]]) -> Iterator[list[tuple[Task, Any | None]]]:
        journal = self._workspace.journal
        waiting: deque[tuple[list[Task], str, Any]] = deque()  # a cluster reads ahead of what it has answered

        def questions() -> Iterator[list[Any]]:
            for chunk in chunks:
                digest = self._digest(chunk)
                recalled = journal.recall(digest)
                waiting.append((chunk, digest, recalled))
                yield questions_of(chunk) if recalled is None else []

        for outcomes in self._solve(questions()):
            chunk, digest, recalled = waiting.popleft()
            # A failure may pass, as a lack of memory does, so a rerun must try its chunk again.
            if recalled is None and not any("failure" in outcome for outcome in outcomes):
                with writing_to(self._workspace.output):
                    journal.record(digest, outcomes)
            results = list(self._deliver(chunk, recalled or outcomes))
            self._check_model_works(after_failures=self._system.chunk_problems)
            yield results

    def _check_model_works(self, after_failures: int) -> None:
        """A model that fails on everything must not replace the output with neutral answers."""
        if self._failed >= after_failures and not self._model_has_worked:
            raise PanError(
                f"the model has failed on every problem so far, so nothing was written: {self._last_failure}"
            )

    def _deliver(self, chunk: list[Task], outcomes: list[Outcome]) -> Iterator[tuple[Task, Any | None]]:
        remaining = iter(outcomes)
        for task in chunk:
            outcome = {} if task.fault else next(remaining)
            if task.fault:
                self._unreadable += 1
                log.error(task.fault)
            elif "failure" in outcome:
                self._failed += 1
                self._last_failure = outcome["failure"]
                log.error(f"{task.name}: the model failed: {outcome['failure']}")
            else:
                self._answered += 1
                self._model_has_worked |= not self._system.is_trivial(outcome["result"])
            yield task, outcome.get("result")


def _shared_out(
    solve: Callable[[Sequence[Any]], list[Outcome]], chunks: Iterable[Sequence[Any]]
) -> Iterator[list[Outcome]]:
    remaining = iter(chunks)
    first = list(islice(remaining, 2))
    process.keep_freed_memory()
    with process.one_blas_thread():
        if len(first) > 1 and len(first[0]) > 1:
            solve(first[0][:1])  # unpacks the model, so that the forks share it
        yield from in_forks(solve, chain(first, remaining), _MOST_PROCESSES)


@contextmanager
def start_run(
    system: System, workspace: Workspace, model: str | None, runtime: str, ray_address: str | None
) -> Iterator[Run]:
    if ray_address is None:
        loaded = system.load(model, runtime)
        each: Callable[..., Iterator[list[Outcome]]] = map
        if system.can_fork and system.can_fork(loaded):
            each = _shared_out
        yield Run(system, workspace, loaded.fingerprint, partial(each, partial(system.outcomes, loaded)))
        return
    cluster.check_usable(ray_address)
    loaded = system.load(model, runtime)  # a faulty model is reported once and here, not by every worker
    fingerprint, folder = loaded.fingerprint, loaded.folder
    del loaded
    with cluster.connected(ray_address):
        yield Run(system, workspace, fingerprint, partial(cluster.solve, system, folder, runtime))
