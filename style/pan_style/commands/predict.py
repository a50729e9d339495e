"""pan-style with no command: answer a folder of problems."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from pan_common.batch.runs import start_run
from pan_common.batch.tasks import System, Task
from pan_common.batch.workspace import Workspace, open_workspace, writing_to
from pan_common.cli.flags import check_default_input
from pan_common.io.errors import PanError
from pan_common.io.inputs import open_input
from pan_style.data.problems import Problem, find_problems
from pan_style.detector import Detector
from pan_style.results import Analysis

BYTES_PER_DOCUMENT = 5_000  # a disk block for its solution, and its part of the journal


def _ask(
    detector: Detector, documents: Sequence[tuple[list[str], int | None, str | None]]
) -> list[dict[str, Any]]:
    return [
        asdict(analysis)
        for (max_authors, task), group in groupby(documents, itemgetter(1, 2))
        for analysis in detector.predict([units for units, *_ in group], max_authors, task=task)
    ]


def _has_no_boundary(result: dict[str, Any]) -> bool:
    return not result["probabilities"]


SYSTEM = System(
    Detector.load, _ask, _has_no_boundary, "documents", chunk_problems=32, chunk_characters=200_000
)


def _task(problem: Problem) -> Task[Problem]:
    try:
        units = problem.read_units()
    except PanError as error:
        return Task(problem, str(problem.path), fault=str(error))
    return Task(problem, str(problem.path), (units, problem.max_authors, problem.task), sum(map(len, units)))


def _stage(workspace: Workspace, problem: Problem, result: dict[str, Any] | None) -> None:
    solution = problem.solution(Analysis(**result)) if result else problem.neutral_solution()
    path = workspace.staging / problem.solution_path
    with writing_to(workspace.output):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(solution) + "\n", encoding="utf-8")


def run(
    source: Path, output: Path, model: str | None, runtime: str, ray_address: str | None, edition: int | None
) -> int:
    check_default_input(source)
    with open_input(source) as opened:
        problems = find_problems(opened, edition)
        targets = [problem.solution_path for problem in problems]
        with (
            open_workspace(output, targets, len(problems) * BYTES_PER_DOCUMENT) as workspace,
            start_run(SYSTEM, workspace, model, runtime, ray_address) as job,
        ):
            for task, result in job.results(map(_task, problems), len(problems)):
                if not task.problem.repeats:
                    _stage(workspace, task.problem, result)
    return job.finish()
