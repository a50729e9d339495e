"""Pairs a truth file with an answers file, and gives PAN's figures."""

import logging
from dataclasses import dataclass
from pathlib import Path

from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import Fault, log_faults, open_input, some_of
from pan_common.io.records import shown
from pan_common.io.run_record import note_files
from pan_verify.data.discovery import find_labels
from pan_verify.data.labels import is_plain, read_answers, read_truth
from pan_verify.data.pair_lines import ProblemId
from pan_verify.evaluation import measures
from pan_verify.results import NO_ANSWER

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    ids: list[ProblemId]
    truth: list[bool]
    values: list[float]
    figures: dict[str, float]
    """Rounded as PAN rounds them."""


def score_files(truth: Path, answers: Path) -> Scored:
    with open_input(truth) as truth_source, open_input(answers) as answers_source:
        truth_file = find_labels(truth_source, "truth")
        labels = read_truth(truth_file)
        given = _answers_to(set(labels), answers_file := find_labels(answers_source, "answers"))
        # An archive is known by its own name, and not by where it was unpacked.
        note_files(
            *(
                file if named.is_dir() else named
                for named, file in ((truth, truth_file), (answers, answers_file))
            )
        )
    if missing := [name for name in labels if name not in given]:
        log.warning(f"{len(missing):,} of {len(labels):,} pairs have no answer, so 0.5: {some_of(missing)}")
    same = [label.same for label in labels.values()]
    values = [given.get(name, NO_ANSWER) for name in labels]
    _warn_of_undefined(same, values)
    figures = measures.score(same, values)
    if is_plain(truth_file):
        figures["pan13_f1"] = measures.pan13_f1(same, values)
        figures["auc_times_c@1"] = figures["auc"] * figures["c@1"]
    return Scored(list(labels), same, values, measures.rounded(figures))


def _answers_to(ids: set[ProblemId], path: Path) -> dict[ProblemId, float]:
    given: dict[ProblemId, float] = {}
    faults, repeated = [], []
    spellings = {str(name): name for name in ids}
    for answer in read_answers(path):
        if isinstance(answer, Fault):
            faults.append(answer)
            continue
        line, name, value = answer
        if name not in ids:
            hint = f", which has {shown(spellings[str(name)])}" if str(name) in spellings else ""
            faults.append(Fault(line.where, f"the id {shown(name)} is not in the truth{hint}"))
        elif name in given:
            repeated.append(f"{shown(name)} (line {line.number})")
        given[name] = value
    if faults:
        log_faults(faults)
        error = PanError if ids & given.keys() else UsageError
        raise error(f"no figures, because {path} has {len(faults):,} unusable line(s)")
    if repeated:
        log.warning(f"{path}: ids repeat, and the last answer counts, as at PAN: {some_of(repeated)}")
    return given


def _warn_of_undefined(same: list[bool], values: list[float]) -> None:
    if len(set(same)) == 1:
        log.warning("the truth holds only one class, so auc is undefined and counts as 0")
    if not any(same) and max(values) < NO_ANSWER:
        log.warning("no pair has one author or is said to, so f_05_u and F1 are undefined and count as 0")
    if set(values) == {NO_ANSWER}:
        log.warning("no pair is answered, so F1 is undefined and counts as 0")
