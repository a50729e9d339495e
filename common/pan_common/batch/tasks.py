"""The units of a prediction run: tasks, chunks of them, and what a model makes of a chunk."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pan_common import process
from pan_common.io.errors import describe

Problem = TypeVar("Problem")

Outcome = dict[str, Any]
"""One question's {"result": ...} or {"failure": cause}, as plain JSON for the journal."""


@dataclass(frozen=True)
class Task(Generic[Problem]):
    problem: Problem
    name: str
    """How a message names the problem."""

    question: Any = None
    """All that the model gets to see, as JSON values. None on a fault."""

    characters: int = 0
    fault: str | None = None
    """Why the problem cannot be read, with its file and line."""


@dataclass(frozen=True)
class System:
    """What a run needs of verification or style change. The functions must be importable by a Ray worker."""

    load: Callable[[Any, str], Any]
    """From a model's name or folder, and a runtime."""

    ask: Callable[[Any, Sequence[Any]], list[Any]]
    """A loaded model's results for some questions, as JSON values."""

    is_trivial: Callable[[Any], bool]
    """Whether a result was given without running the network, as for an empty text."""

    unit: str
    chunk_problems: int
    chunk_characters: int
    can_fork: Callable[[Any], bool] | None = None
    """Whether a loaded model works in a copy of the process. One with threads of its own does not."""

    def chunks(self, tasks: Iterable[Task[Problem]]) -> Iterator[list[Task[Problem]]]:
        """Cuts depend on the input alone, so a resumed or spread run batches and rounds like any other."""
        chunk: list[Task[Problem]] = []
        characters = 0
        for task in tasks:
            if chunk and (
                len(chunk) == self.chunk_problems or characters + task.characters > self.chunk_characters
            ):
                yield chunk
                chunk, characters = [], 0
            chunk.append(task)
            characters += task.characters
        if chunk:
            yield chunk

    def outcomes(self, model: Any, questions: Sequence[Any]) -> list[Outcome]:
        """If the model fails on the chunk, ask one question at a time, so that only the bad ones are lost."""
        if not questions:
            return []
        try:
            with process.one_blas_thread():
                results = json.loads(json.dumps(self.ask(model, questions), allow_nan=False))
        except Exception as error:
            if len(questions) == 1:
                return [{"failure": describe(error)}]
        else:
            return [{"result": result} for result in results]
        return [self.outcomes(model, [question])[0] for question in questions]


def questions_of(chunk: Iterable[Task]) -> list[Any]:
    return [task.question for task in chunk if task.fault is None]
