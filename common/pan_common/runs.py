"""A prediction run: stream the problems through a model in chunks, resuming where an earlier run ended."""

import hashlib
import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from pan_common import cluster
from pan_common.cli import DEFAULT_INPUT, DISTRIBUTION
from pan_common.errors import PanError, UsageError
from pan_common.progress import progress
from pan_common.tasks import Outcome, Problem, System, Task, questions_of
from pan_common.workspace import Workspace, writing_to

Solver = Callable[[Iterable[Sequence[Any]]], Iterator[list[Outcome]]]
"""From each chunk's questions to its outcomes, in order."""

log = logging.getLogger(__name__)


def check_default_input(source: Path) -> None:
    if source == DEFAULT_INPUT and not source.exists():
        raise UsageError(
            f"{source}, the default input, does not exist. Name your problems with -i and a folder for the "
            f'answers with -o or, with Docker, mount them: -v "$PWD/input":{source}. See --help.'
        )


class Run:
    def __init__(self, system: System, workspace: Workspace, fingerprint: str, solve: Solver) -> None:
        self._system = system
        self._workspace = workspace
        self._identity = (version(DISTRIBUTION), fingerprint)
        self._solve = solve
        self._answered = self._failed = self._unreadable = 0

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
                return
            yield from self._deliver(chunk, outcomes)
            done += len(chunk)

    def finish(self) -> int:
        """Say how it went, and return the exit status."""
        unusable = self._failed + self._unreadable
        total = self._answered + unusable
        log.info(f"{self._answered:,} of {total:,} {self._system.unit} answered in {self._workspace.output}")
        if unusable:
            log.error(f"{unusable:,} unusable (named above); each got the neutral answer if it is owed one")
        return int(unusable > 0)

    def _digest(self, chunk: list[Task]) -> str:
        return hashlib.sha256(json.dumps([self._identity, questions_of(chunk)]).encode()).hexdigest()

    def _compute(self, chunks: Iterator[list[Task]]) -> Iterator[list[tuple[Task, Any | None]]]:
        waiting: deque[list[Task]] = deque()  # a cluster reads ahead of what it has answered

        def questions() -> Iterator[list[Any]]:
            for chunk in chunks:
                waiting.append(chunk)
                yield questions_of(chunk)

        for outcomes in self._solve(questions()):
            chunk = waiting.popleft()
            self._check_model_works(outcomes)
            with writing_to(self._workspace.output):
                self._workspace.journal.record(self._digest(chunk), outcomes)
            yield list(self._deliver(chunk, outcomes))

    def _check_model_works(self, outcomes: list[Outcome]) -> None:
        """A model that fails on everything must not fill the output with neutral answers."""
        failures = [outcome["failure"] for outcome in outcomes if "failure" in outcome]
        hopeless = self._failed + len(failures) >= self._system.chunk_problems
        if hopeless and not self._answered and failures and len(failures) == len(outcomes):
            raise PanError(f"the model has failed on every problem so far: {failures[0]}")

    def _deliver(self, chunk: list[Task], outcomes: list[Outcome]) -> Iterator[tuple[Task, Any | None]]:
        remaining = iter(outcomes)
        for task in chunk:
            outcome = {} if task.fault else next(remaining)
            if task.fault:
                self._unreadable += 1
                log.error(task.fault)
            elif "failure" in outcome:
                self._failed += 1
                log.error(f"{task.name}: the model failed: {outcome['failure']}")
            else:
                self._answered += 1
            yield task, outcome.get("result")


@contextmanager
def start_run(
    system: System, workspace: Workspace, model: str | None, runtime: str, ray_address: str | None
) -> Iterator[Run]:
    if ray_address is None:
        loaded = system.load(model, runtime)
        yield Run(system, workspace, loaded.fingerprint, partial(map, partial(system.outcomes, loaded)))
        return
    cluster.check_usable(ray_address)
    loaded = system.load(model, runtime)  # a faulty model is reported once and here, not by every worker
    fingerprint, folder = loaded.fingerprint, loaded.folder
    del loaded
    with cluster.connected(ray_address):
        yield Run(system, workspace, fingerprint, partial(cluster.solve, system, folder, runtime))
