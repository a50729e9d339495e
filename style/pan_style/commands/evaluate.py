"""pan-style evaluate: score solutions as PAN's evaluators do."""

import json
import logging
from pathlib import Path

from pan_common.cli.outputs import check_outputs
from pan_common.io.files import check_writable, write_atomically
from pan_common.io.inputs import log_faults
from pan_common.io.own_output import is_evaluation
from pan_common.io.run_record import note_files
from pan_common.reports.prototext import prototext
from pan_style.evaluation.scoring import CORRECTED_JER, figures_of, read_tasks

FIGURES = "roc", "reliability"

log = logging.getLogger(__name__)


def run(
    truth: Path,
    solutions: Path,
    output: Path | None = None,
    edition: int | None = None,
    report: Path | None = None,
    drawings: Path | None = None,
) -> int:
    check_outputs(None, report, drawings, FIGURES)
    tasks = read_tasks(truth, solutions, edition)
    name = "evaluation.txt" if tasks[0].edition == 2021 else "evaluation.prototext"
    if output:
        check_writable(output / name, is_evaluation)
    figures = figures_of(tasks)
    log_faults(list(dict.fromkeys(fault for task in tasks for fault in task.faults)))
    for task in tasks:
        if task.faults:
            log.error(f"{task.figure} is null: it needs a usable solution and truth for every problem")
    print(json.dumps(figures))
    if output:
        official = {key: value for key, value in figures.items() if key != CORRECTED_JER}
        write_atomically(output / name, prototext(official, "measure{", "  "), is_evaluation)
    if report:
        from pan_style.reports.evaluation import write_report

        note_files(truth, solutions)
        write_report(report, tasks, figures)
    if drawings:
        from pan_common.reports.figures import write_figures
        from pan_style.reports.evaluation import drawings_of

        write_figures(drawings, drawings_of(tasks))
    return int(any(task.faults for task in tasks))
