"""Judge a run's output: by TIRA's format check, and by lengths, which that check leaves to the evaluator."""

import json
from pathlib import Path
from typing import Any

from tira.check_format import check_format

from pan_common.io.inputs import some_of
from pan_style.data import layouts
from pan_style.data import problems as style_files
from pan_verify.data import discovery as verify_files
from tools.images import Refusal


def check(system: str, problems: Path, output: Path) -> int:
    """The number of problems, all of them answered."""
    return (_check_verify if system == "verify" else _check_style)(problems, output)


def _check_format(output: Path, name: str, configuration: dict[str, Any] | None = None) -> None:
    level, message = check_format(output, name, configuration)
    if level.name != "OK":
        raise Refusal(f"The output fails TIRA's check for the format {name}: {message}")


def _check_verify(problems: Path, output: Path) -> int:
    _check_format(output, "*.jsonl", {"required_fields": ["id", "value"]})
    owed = [problem.id for problem in verify_files.find_problems(problems) if problem.id is not None]
    answers = [json.loads(line) for line in (output / "answers.jsonl").read_bytes().splitlines()]
    valid = {a["id"] for a in answers if type(a["value"]) in (int, float) and 0 <= a["value"] <= 1}
    if unanswered := [name for name in owed if name not in valid]:
        raise Refusal(f"answers.jsonl has no value from 0 to 1 for {some_of(unanswered)}.")
    if len(answers) != len(owed):
        raise Refusal(f"answers.jsonl has {len(answers)} lines for {len(owed)} pairs.")
    return len(owed)


def _check_style(problems: Path, output: Path) -> int:
    owed = style_files.find_problems(problems)
    _check_format(output, "style-change-detection-predictions")
    if all(problem.solution_path.parent.name in layouts.LEVELS for problem in owed):
        _check_format(output, "multi-author-writing-style-analysis-solutions")
    for problem in owed:
        _check_lengths(problem, output / problem.solution_path)
    return len(owed)


def _check_lengths(problem: style_files.Problem, file: Path) -> None:
    units = max(len(problem.read_units()), 1)
    try:
        solution = json.loads(file.read_bytes())
    except (OSError, ValueError):
        raise Refusal(f"{problem.solution_path} is missing or is not JSON.") from None
    expected = {"changes": units - 1, "paragraph-authors": units}
    lengths = {key: len(solution[key]) for key in expected if key in solution}
    if not lengths:
        raise Refusal(f"{problem.solution_path} has neither {' nor '.join(expected)}.")
    for key, length in lengths.items():
        if length != expected[key]:
            raise Refusal(
                f"{problem.solution_path}: {key} has {length} values, and {units} units need {expected[key]}."
            )
