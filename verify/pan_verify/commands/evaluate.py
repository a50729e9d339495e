"""pan-verify evaluate: score answers as PAN's evaluator does."""

import json
from pathlib import Path

from pan_common.io.files import write_atomically
from pan_common.reports.prototext import prototext
from pan_verify.evaluation.scoring import score_files


def run(truth: Path, answers: Path, output: Path | None = None, report: Path | None = None) -> int:
    scored = score_files(truth, answers)
    as_json = json.dumps(scored.figures, indent=4, sort_keys=True)
    print(json.dumps(scored.figures))
    if output:
        write_atomically(output / "out.json", as_json)
        write_atomically(output / "evaluation.prototext", prototext(scored.figures, "measure {", " "))
    if report:
        from pan_verify.reports.evaluation import write_report

        write_report(report, scored.ids, scored.truth, scored.values, scored.figures)
    return 0
