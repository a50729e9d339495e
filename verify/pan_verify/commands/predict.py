"""pan-verify with no command: answer a folder of problems."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from typing import Any

from pan_common.batch.runs import start_run
from pan_common.batch.tasks import System, Task
from pan_common.batch.workspace import open_workspace
from pan_common.cli.flags import check_default_input
from pan_common.io.inputs import open_input
from pan_verify.data.discovery import find_problems
from pan_verify.data.pair_lines import ProblemId
from pan_verify.data.problems import Problem
from pan_verify.results import NO_ANSWER, Verdict
from pan_verify.verifier import Verifier

BYTES_PER_PAIR = 250  # its answer and its part of the journal
LANGUAGE_WARNINGS = 5

log = logging.getLogger(__name__)


def _ask(verifier: Verifier, pairs: Sequence[tuple[Sequence[str], str]]) -> list[dict[str, Any]]:
    return [asdict(verdict) for verdict in verifier.predict(pairs)]


# A kill costs at most one chunk: about half a minute with the slowest model.
SYSTEM = System(
    Verifier.load, _ask, itemgetter("too_short"), "pairs", chunk_problems=16, chunk_characters=1_000_000
)


def _task(problem: Problem) -> Task[Problem]:
    name = f"problem {problem.id!r}"
    if problem.fault:
        return Task(problem, name, fault=str(problem.fault))
    characters = sum(map(len, problem.known)) + len(problem.questioned)
    return Task(problem, name, (problem.known, problem.questioned), characters)


def _answers(results: Iterable[tuple[Task[Problem], Any]]) -> Iterator[tuple[ProblemId, float]]:
    foreign = 0
    for task, result in results:
        verdict = Verdict(**result) if result else None
        if verdict and not verdict.english:
            foreign += 1
            if foreign <= LANGUAGE_WARNINGS:
                log.warning(f"{task.name}: a text is plainly not English, which the shipped models are for")
        if task.problem.id is not None:
            yield task.problem.id, verdict.value if verdict else NO_ANSWER
    if foreign > LANGUAGE_WARNINGS:
        log.warning(f"{foreign:,} pairs in all have a text that is plainly not English")


def run(source: Path, output: Path, model: str | None, runtime: str, ray_address: str | None) -> int:
    check_default_input(source)
    with open_input(source) as opened:
        problems = find_problems(opened)
        with (
            open_workspace(
                output, [Path(problems.answers_name)], len(problems) * BYTES_PER_PAIR
            ) as workspace,
            start_run(SYSTEM, workspace, model, runtime, ray_address) as job,
        ):
            problems.write_answers(
                workspace.staging, _answers(job.results(map(_task, problems), len(problems)))
            )
    return job.finish()
