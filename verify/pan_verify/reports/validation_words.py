"""A validation in words, for the terminal and the page alike."""

from collections.abc import Iterator
from statistics import median

from pan_common.io.display import counted, percent
from pan_verify.trial_results import Validation

RANGE, BY_LENGTH = "Likely range", "First choices right, by the length of the questioned text"
CAUTION = (
    "The ranges are 95% intervals, from resampling the writers. These figures hold for texts like these. "
    "They flatter the method if a writer's works share a subject that the text of your case lacks, or if "
    "pieces of one work were given as several."
)

_VERIFICATION = {
    "false_matches": "Two writers taken for one (false matches)",
    "misses": "One writer taken for two (misses)",
    "undecided": "Cannot tell (undecided)",
    "eer": "Errors if every pair had to be answered (EER)",
    "auc": "Ranking of the pairs (AUC: 1 is perfect, 0.5 is chance)",
    "delta_auc": "The same for Cosine Delta",
    "cllr": "Cost of the ratios (Cllr: 0 is perfect, 1 is no help)",
    "cllr_min": "The same, were they ideally calibrated (minimum Cllr)",
}
_ATTRIBUTION = {
    "accuracy": "First choice right",
    "delta_accuracy": "The same for Cosine Delta",
    "chance": "The same for a blind guess",
    "named_rightly": "Right name given",
    "named_wrongly": "Wrong name given",
}
_NO_SHARES = "auc", "delta_auc", "cllr", "cllr_min"


def headline(found: Validation) -> str:
    right = sum(fold.first_choice == fold.author for fold in found.folds)
    return f"The right writer came first for {right:,} of {counted(len(found.folds), 'work')}"


def what_was_tried(found: Validation) -> str:
    return (
        f"Each was left out in turn, and tried against the other works of {len(found.writers):,} writers. "
        f"The typical questioned text had {median(fold.length for fold in found.folds):,.0f} characters."
    )


def tables(found: Validation) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """Each heading, with rows of a label, the figure and its interval."""
    pairs = f"Did one writer write both? {found.verification['pairs']:,} pairs, answered as by compare"
    works = f"Who wrote it? {len(found.folds):,} works, answered as by attribute"
    for heading, labels, figures in (
        (pairs, _VERIFICATION, found.verification),
        (works, _ATTRIBUTION, found.attribution),
    ):
        rows = [
            (
                label,
                _spelt(name, value),
                " to ".join(_spelt(name, end) for end in found.intervals.get(name, ())),
            )
            for name, label in labels.items()
            if (value := figures[name]) is not None
        ]
        if rows:
            yield heading, rows


def _spelt(name: str, value: float) -> str:
    return f"{value:.3f}" if name in _NO_SHARES else percent(round(value, 3))
