"""The compare command."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.cli.documents import account_lines, read_documents
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.io.display import CAUTION, NOT_PROOF, probability, wrapped
from pan_common.io.inputs import some_of
from pan_common.io.run_record import record_as_json
from pan_verify.casework.comparison import Comparison, compare
from pan_verify.commands.choices import ModelChoice, Outputs, reference_in
from pan_verify.reports.comparison import figures_of, write_report

FIGURES = "ratios", "habits"


def run(
    paths: Sequence[Path],
    reading: ReadingOptions,
    model: ModelChoice,
    outputs: Outputs,
    reference_folder: Path | None = None,
) -> int:
    """The last of the paths is the questioned document."""
    outputs.check(FIGURES)
    (*documents, questioned), unreadable = read_documents(paths, reading)
    reference, verifier = reference_in(reference_folder, reading), model.load()
    comparison = compare(verifier, documents, questioned, reference)
    if unreadable:
        note = {"known_unreadable": f"Left out as unreadable: {some_of(list(unreadable))}."}
        comparison = replace(comparison, verdict_limits={**comparison.verdict_limits, **note})
    print(
        json.dumps(_as_json(comparison, verifier.name)) if outputs.json else "\n".join(_as_lines(comparison))
    )
    outputs.write(
        tuple, lambda page: write_report(page, comparison, verifier), lambda: figures_of(comparison, verifier)
    )
    return int(bool(unreadable))


def _as_json(comparison: Comparison, model: str) -> dict[str, object]:
    return {
        "same_author": comparison.same_author,
        "support": comparison.support,
        "probability": comparison.verdict.probability if comparison.judged else None,
        "likelihood_ratio": comparison.likelihood_ratio if comparison.judged else None,
        "languages": comparison.verdict.languages,
        "kind": comparison.verdict.kind,
        "reference_size": comparison.verdict.reference_size,
        "limits": comparison.limits,
        "shared_passages": comparison.shared,
        "left_out": [document.account_as_json for document in comparison.as_read],
        "model": model,
        "record": record_as_json(),
    }


def _as_lines(comparison: Comparison) -> Iterator[str]:
    yield f"{comparison.headline}."
    if comparison.judged:
        chance = probability(comparison.verdict.probability)
        yield f"  Probability of one author: {chance}, if it was 50:50 before"
        yield f"  Likelihood ratio: {comparison.ratio_in_words}"
        yield f"  Judged against: {comparison.judged_against}"
    if comparison.limits:
        yield "\nWhat limits this answer:"
        yield from (wrapped(limit, "  - ") for limit in comparison.limits.values())
    yield from account_lines(comparison.as_read)
    yield "\n" + wrapped(f"{NOT_PROOF} {CAUTION}")
