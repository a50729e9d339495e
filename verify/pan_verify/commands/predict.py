"""pan-verify with no command: answer a folder of problems."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pan_common.batch.runs import start_run
from pan_common.batch.tasks import System, Task
from pan_common.batch.workspace import open_workspace
from pan_common.cli.flags import check_default_input
from pan_common.cli.reference import read_reference
from pan_common.documents.corpora.options import DEFAULT_OPTIONS, ReadingOptions
from pan_common.embedding.reference import Reference
from pan_common.io.inputs import open_input
from pan_verify.casework.limits import limits_in_words
from pan_verify.data.cleaning import clean
from pan_verify.data.discovery import find_problems
from pan_verify.data.pair_lines import ProblemId
from pan_verify.data.problems import Problem
from pan_verify.results import NO_ANSWER, Limit
from pan_verify.verifier import Verifier

BYTES_PER_PAIR = 250  # its answer and its part of the journal
WARNINGS_OF_A_KIND = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Answerer:
    verifier: Verifier
    reference: Reference | None

    @classmethod
    def load(cls, reference: Reference | None, model: str | Path | None, runtime: str) -> "_Answerer":
        verifier = Verifier.load(model, runtime)
        verifier.predict([], reference)  # a model that cannot use it says so once, and not for each pair
        return cls(verifier, reference)

    @property
    def folder(self) -> Path:
        return self.verifier.folder

    @property
    def fingerprint(self) -> str:
        return f"{self.verifier.fingerprint} {self.reference and self.reference.fingerprint}"

    def can_fork(self) -> bool:
        return self.verifier.takes_reference  # those are the models that NumPy alone runs

    def ask(self, pairs: Sequence[tuple[Sequence[str], str]]) -> list[dict[str, Any]]:
        verifier = self.verifier
        return [
            {
                "value": verdict.value,
                "judged": verdict.judged,
                "limits": limits_in_words(verdict, verifier),
            }
            for verdict in verifier.predict(pairs, self.reference)
        ]


def _is_trivial(result: dict[str, Any]) -> bool:
    return not result["judged"]


def verification(reference: Reference | None) -> System:
    # A kill costs the slowest model one chunk, which is about half a minute, and those that fork a few.
    load = partial(_Answerer.load, reference)
    return System(
        load,
        _Answerer.ask,
        _is_trivial,
        "pairs",
        chunk_problems=16,
        chunk_characters=1_000_000,
        can_fork=_Answerer.can_fork,
    )


def _task(problem: Problem) -> Task[Problem]:
    name = f"problem {problem.id!r}"
    if problem.fault:
        return Task(problem, name, fault=str(problem.fault))
    characters = sum(map(len, problem.known)) + len(problem.questioned)
    return Task(problem, name, (problem.known, problem.questioned), characters)


def _answers(results: Iterable[tuple[Task[Problem], Any]]) -> Iterator[tuple[ProblemId, float]]:
    met = Counter[str]()
    for task, result in results:
        for limit, words in (result["limits"] if result else {}).items():
            met[limit] += 1
            if met[limit] <= _most_warnings(limit):
                log.warning(f"{task.name}: {words}")
        if task.problem.id is not None:
            yield task.problem.id, result["value"] if result else NO_ANSWER
    for limit, count in met.items():
        if count > _most_warnings(limit):
            log.warning(f"{count:,} pairs in all have the limit {limit}")


def _most_warnings(limit: str) -> int:
    """These come of the kind of text, and so hold for many of an input's pairs at once."""
    common = (
        Limit.NARROWLY_LEARNT,
        Limit.UNFAMILIAR,
        Limit.REFERENCE_NGRAMS,
        Limit.ALIKE_BUT_DISTANT,
        Limit.NEAR_BUT_UNALIKE,
    )
    return 1 if limit in common else WARNINGS_OF_A_KIND


def run(
    source: Path,
    output: Path,
    model: str | None,
    runtime: str,
    ray_address: str | None,
    reference_folder: Path | None = None,
    reading: ReadingOptions = DEFAULT_OPTIONS,
) -> int:
    check_default_input(source)
    with open_input(source) as opened:
        problems = find_problems(opened)
        system = verification(read_reference(reference_folder, reading, clean))
        with (
            open_workspace(
                output, [Path(problems.answers_name)], len(problems) * BYTES_PER_PAIR
            ) as workspace,
            start_run(system, workspace, model, runtime, ray_address) as job,
        ):
            problems.write_answers(
                workspace.staging, _answers(job.results(map(_task, problems), len(problems)))
            )
    return job.finish()
