"""What limits a screening, in words, with what would help."""

from collections.abc import Sequence

from pan_common.io.display import counted
from pan_common.text.language import language_name
from pan_verify.casework.attribution_limits import of_known_texts, of_own_ngrams, of_text
from pan_verify.casework.exhibits import Exhibit, Exhibits
from pan_verify.casework.threshold import ENOUGH_TRIALS, MOST_ROUNDS, UNTESTED_THRESHOLD
from pan_verify.results import Limit
from pan_verify.trial_results import Screened

LEAST_KNOWN, _LITTLE = 1000, 2000  # characters
FEWEST_WRITERS, _SMALL_CLASS = 3, 10
_MANY_FLAGGED = 0.25


def of_claim(
    text: Exhibit, author: str, earlier: Sequence[Exhibit] | None, known_length: int
) -> dict[str, str]:
    """`known_length` counts only the submission's language."""
    found = of_text(text, _LITTLE)
    if earlier is None:
        found["no_earlier_work"] = f"There is no earlier work by {author} to check it against."
    elif (
        text.text and not known_length and any(own.text and own.language != text.language for own in earlier)
    ):
        found[Limit.DIFFERENT_LANGUAGES.value] = (
            f"It is in {language_name(text.language)}, and the earlier work is not. Style cannot be compared "
            "across languages."
        )
    elif text.text and known_length < LEAST_KNOWN:
        found["too_little_earlier_work"] = (
            f"Its writer has under {LEAST_KNOWN:,} characters of earlier work, too few to judge by."
        )
    elif text.text and known_length < _LITTLE:
        found["little_known"] = (
            f"Its writer has under {_LITTLE:,} characters of earlier work, so errors are commoner."
        )
    return found


def of_few(language: str) -> dict[str, str]:
    return {
        "too_few": f"It takes {FEWEST_WRITERS} writers with earlier work in {language_name(language)}. "
        "For fewer, use compare."
    }


def of_known(exhibits: Exhibits) -> dict[str, str]:
    return of_known_texts([text for own in exhibits.known.values() for text in own])


def of_class(works: Sequence[int], is_tested_enough: bool, language: str, is_learnt: bool) -> dict[str, str]:
    """`works` counts each writer's usable ones."""
    found, writers = {} if is_learnt else of_own_ngrams(language), len(works)
    if not is_tested_enough:
        found["weak_self_test"] = (
            f"The earlier work allows under {ENOUGH_TRIALS} trials across different works, so a flag takes "
            f"{1 / UNTESTED_THRESHOLD:.0f} to 1. {_towards_more_trials(works)}"
        )
    if writers < _SMALL_CLASS:
        found["small_class"] = f"{counted(writers, 'writer')} show little of how a class's writers differ."
    return found


def _towards_more_trials(works: Sequence[int]) -> str:
    if min(works) == 1:
        return (
            "Where a writer has only one that can be used, it was cut in two, which flatters the method. "
            "Two earlier works by each writer would help."
        )
    if len(works) * MOST_ROUNDS < ENOUGH_TRIALS:
        return "More writers would help."
    return "More writers, or more earlier work by each, would help."


def of_flags(texts: Sequence[Screened]) -> dict[str, str]:
    answers = [text.same_author for text in texts if text.likelihood_ratio is not None]
    if answers.count(False) <= max(_MANY_FLAGGED * len(answers), 2):
        return {}
    return {
        "many_flagged": "Over a quarter were flagged. A task unlike the earlier ones, help that the whole "
        "class had, or a mix-up of names can do that. Rule those out first."
    }
