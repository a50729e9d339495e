"""pan-verify evaluate: score answers as PAN's evaluator does."""

import json
from pathlib import Path

from pan_common.cli.outputs import check_outputs
from pan_common.io.files import check_writable, write_atomically
from pan_common.io.own_output import is_evaluation
from pan_common.reports.prototext import prototext
from pan_verify.evaluation.scoring import score_files

FIGURES = "roc", "reliability"
_JSON, _PROTOTEXT = "out.json", "evaluation.prototext"


def run(
    truth: Path,
    answers: Path,
    output: Path | None = None,
    report: Path | None = None,
    figures: Path | None = None,
) -> int:
    check_outputs(None, report, figures, FIGURES)
    if output:
        check_writable(output / _JSON, is_evaluation)
        check_writable(output / _PROTOTEXT, is_evaluation)
    scored = score_files(truth, answers)
    as_json = json.dumps(scored.figures, indent=4, sort_keys=True)
    print(json.dumps(scored.figures))
    if output:
        write_atomically(output / _JSON, as_json, is_evaluation)
        write_atomically(output / _PROTOTEXT, prototext(scored.figures, "measure {", " "), is_evaluation)
    if report:
        from pan_verify.reports.evaluation import write_report

        write_report(report, scored.ids, scored.truth, scored.values, scored.figures)
    if figures:
        from pan_common.reports.figures import write_figures
        from pan_verify.reports.evaluation import figures_of

        write_figures(figures, figures_of(scored.truth, scored.values))
    return 0
