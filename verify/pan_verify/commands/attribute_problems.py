"""The attribute command, on PAN's attribution folders."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from pan_common.batch.workspace import open_workspace, writing_to
from pan_common.cli.reference import read_reference
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.inputs import Fault, FaultError, log_faults, open_input, some_of
from pan_common.io.progress import progress
from pan_common.process import one_blas_thread
from pan_verify.casework import sizes
from pan_verify.collection_results import Attribution
from pan_verify.commands.choices import ModelChoice
from pan_verify.data.attribution_problems import (
    NONE_OF_THEM,
    AttributionProblem,
    answers_as_json,
    find_attribution_problems,
)
from pan_verify.data.cleaning import clean

Attribute = Callable[[Mapping[str, str], Mapping[str, Mapping[str, str]]], Sequence[Attribution]]

_BYTES_PER_PROBLEM = 50_000

log = logging.getLogger(__name__)


def run(
    source: Path,
    output: Path,
    *,
    closed: bool,
    reference_folder: Path | None,
    reading: ReadingOptions,
    model: ModelChoice,
) -> int:
    with open_input(source) as opened:
        problems, faults = find_attribution_problems(opened, reading.encoding)
        targets = [Path(problem.answers_name) for problem in problems]
        with open_workspace(output, targets, len(problems) * _BYTES_PER_PROBLEM) as workspace:
            reference = read_reference(reference_folder, reading, clean)
            attribute = partial(model.load().attribute, closed=closed, reference=reference)
            judged = 0
            for problem in problems:
                answers, count = _answers(problem, attribute, closed, faults)
                judged += count
                if answers:
                    with writing_to(output):
                        (workspace.staging / problem.answers_name).write_text(
                            answers_as_json(answers), "utf-8"
                        )
            log_faults(faults)
            if faults and not judged:
                raise UsageError(f"no problem in {source} could be answered")
    return 1 if faults else 0


def best_guess(attribution: Attribution, closed: bool) -> str:
    """PAN's measure gives nothing for holding back, so this needs less evidence than a name does."""
    first = attribution.candidates[0]
    return NONE_OF_THEM if not closed and attribution.none > first.probability else first.author


def _answers(
    problem: AttributionProblem, attribute: Attribute, closed: bool, faults: list[Fault]
) -> tuple[dict[str, str], int]:
    """By file name, and how many of them are the model's. The others are neutral."""
    try:
        questioned, candidates = problem.files()
    except FaultError as error:
        faults.append(error.fault)
        return {}, 0
    answers = dict.fromkeys(
        (file.name for file in questioned), next(iter(candidates)) if closed else NONE_OF_THEM
    )
    try:
        texts, known = _read(problem, questioned, candidates, faults)
        with one_blas_thread():
            attributions = attribute(texts, known) if texts else []
    except (UsageError, LimitError) as error:
        faults.append(Fault(problem.name, str(error)))
        return answers, 0
    if unjudged := [a.name for a in attributions if not a.judged]:
        log.warning(f"{problem.name}: could not be compared with the candidates: {some_of(unjudged)}")
    return answers | {a.name: best_guess(a, closed) for a in attributions}, len(attributions)


def _read(
    problem: AttributionProblem,
    questioned: Sequence[Path],
    candidates: Mapping[str, Sequence[Path]],
    faults: list[Fault],
) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    files = [*questioned, *(file for own in candidates.values() for file in own)]
    limits.check(len(questioned), sizes.MOST_QUESTIONED, "questioned texts")
    limits.check(len(candidates), sizes.MOST_CANDIDATES, "candidates")
    limits.check(len(files) - len(questioned), sizes.MOST_KNOWN_TEXTS, "known texts")
    read, characters = {}, 0
    for file in progress(files, len(files), f"reading {problem.name}", "files"):
        try:
            read[file] = problem.read(file)
        except FaultError as error:
            faults.append(error.fault)
        else:
            limits.check(characters := characters + len(read[file]), sizes.MOST_CHARACTERS, "characters")
    known = {}
    for author, own in candidates.items():
        if texts := {f"{author}/{file.name}": read[file] for file in own if file in read}:
            known[author] = texts
        else:
            faults.append(Fault(str(problem.folder / author), "this candidate has no readable .txt file"))
    return {file.name: read[file] for file in questioned if file in read}, known
