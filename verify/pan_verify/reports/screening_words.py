"""A screening in words, for the terminal and the page alike."""

from pan_common.io.display import counted, percent
from pan_common.text.language import language_name
from pan_verify.trial_results import ClassTest, Screening

COLUMNS = "Submission", "Claimed writer", "Answer", "Evidence of style"
NO_FINDING = "A flag is a reason to look, never a finding."
CAUTION = (
    "A new kind of task, more care, a tutor, a proofreader or time can each change a writer's style. "
    "And no flag is no clearance: many texts by other people pass."
)


def headline(found: Screening) -> str:
    checked, flagged = sum(test.submissions for test in found.self_tests), len(found.flagged)
    if not checked:
        return "No submission could be checked"
    rest = f", and {len(found.texts) - checked:,} more could not be checked" * (checked < len(found.texts))
    verb = "are" if flagged > 1 else "is"
    return f"{flagged or 'None'} of {counted(checked, 'submission')} {verb} worth a look{rest}"


def by_chance(found: Screening) -> str:
    if not found.self_tests:
        return ""
    expected = sum(test.flagged_by_chance for test in found.self_tests)
    count = f"{expected:.1f}" if expected < 1 else f"{expected:.0f}"
    return f"If all were honest, chance alone would flag about {count} in a class of this size, or fewer."


def evidence(ratio: float | None) -> str:
    if ratio is None:
        return ""
    times = f"{float(f'{max(ratio, 1 / ratio):.2g}'):,g}"
    return "neither way" if times == "1" else f"{times} to 1 {'for' if ratio > 1 else 'against'} this writer"


def self_test(test: ClassTest, found: Screening) -> str:
    language = f" in {language_name(test.language)}" * (len(found.self_tests) > 1)
    bar = f"more than {evidence(test.threshold)}" if test.threshold < 0.95 else "evidence against the writer"
    return (
        f"A flag takes {bar}. That comes from a self-test{language}, in which parts of the earlier work were "
        f"left out and checked as submissions. Under their own writers' names, {test.honest_flagged:,} of "
        f"{len(test.honest):,} were flagged. Under a classmate's name, {percent(1 - test.miss_rate)} were "
        f"flagged and {percent(test.miss_rate)} were missed."
    )
