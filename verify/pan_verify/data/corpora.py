"""Labelled corpora with random access. Only an index of them is held in memory."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import some_of
from pan_common.io.lazy import LazySequence
from pan_common.io.records import line_at
from pan_verify.data.labels import Label
from pan_verify.data.pair_lines import ProblemId
from pan_verify.data.problems import PairsFile, Problem, ProblemSet, read_folder, read_problem

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LabelledPair:
    id: ProblemId
    known: tuple[str, ...]
    questioned: str
    same: bool
    authors: tuple[str, str] | None


def index_pairs(problems: ProblemSet, truth: dict[ProblemId, Label]) -> Sequence[LabelledPair]:
    """Unusable and unlabelled problems are named and left out."""
    if isinstance(problems, PairsFile):
        located: Any = (((line.offset, line.number), problem) for line, problem in problems.with_lines())
    else:
        located = zip(problems.folders, problems, strict=True)
    places, unlabelled = [], []
    for place, problem in located:
        if problem.fault:
            log.warning("%s; left out", problem.fault)
        elif problem.id in truth:
            places.append(place)
        else:
            unlabelled.append(problem.id)
    if unlabelled:
        log.warning("%s: leaving out the ids that have no truth: %s", problems.path, some_of(unlabelled))
    if not places:
        raise UsageError(f"{problems.path} holds no usable pair whose id is in the truth")

    def read(place: Path | tuple[int, int]) -> LabelledPair:
        problem: Problem = (
            read_folder(place) if isinstance(place, Path) else read_problem(line_at(problems.path, *place))
        )
        if problem.fault or problem.id is None or problem.id not in truth:
            raise PanError(f"{problems.path} changed while it was in use")
        label = truth[problem.id]
        return LabelledPair(problem.id, problem.known, problem.questioned, label.same, label.authors)

    return LazySequence(read, places)
