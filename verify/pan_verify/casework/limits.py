"""A verdict's limits in words, each with what would help."""

from collections.abc import Iterable
from typing import Protocol

from pan_common.embedding.reference import FEWEST_TEXTS
from pan_common.io.display import counted
from pan_common.io.inputs import some_of
from pan_common.text.language import ENGLISH, language_name
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.results import Limit, Verdict

ASK_FOR_REFERENCE = (
    f"give --reference a folder of {FEWEST_TEXTS} or more texts of the same kind by other people"
)
NO_PROSE = (
    "is no prose: it is largely digits and signs, or repeats itself, as a log or a table does. "
    "Such texts look alike whoever made them."
)
WORDS_ONLY = (
    "Punctuation and case were set aside, as asked. Words alone tell writers apart less well, so more "
    "answers are weak or undecided."
)
_MOST_NAMED = 8  # languages
_MORE_TEXT = "More text by both, on like subjects, would help."


class Abilities(Protocol):
    """What a Verifier says of its model."""

    languages: tuple[str, ...]

    @property
    def takes_reference(self) -> bool: ...

    def narrowly_learnt(self, language: str) -> str: ...


def limits_in_words(verdict: Verdict, model: Abilities) -> dict[str, str]:
    if not verdict.limits:
        return {}
    first, second = map(language_name, verdict.languages)
    unknown = [code for code in verdict.languages if code not in (*model.languages, ENGLISH)]
    if len(model.languages) <= _MOST_NAMED:
        known = f"knows only {', '.join(sorted(map(language_name, model.languages)))}"
    else:
        known = f"has not learnt it, but {len(model.languages)} others"
    a_reference_helps = model.takes_reference and first == second
    advice = f" For an answer, {ASK_FOR_REFERENCE}, in that language." if a_reference_helps else ""
    shared = verdict.shared_passages
    words: dict[str, str] = {
        Limit.DIFFERENT_LANGUAGES: (
            f"One text is in {first} and the other in {second}. Style cannot be compared across languages."
        ),
        Limit.NOT_ENGLISH: (
            f"A text is not English but {language_name(unknown[0]) if unknown else first}, and the model "
            f"{known}.{advice}"
        ),
        Limit.UNKNOWN_LANGUAGE: f"A text is in English, and the model {known}.{advice}",
        Limit.NOT_PROSE: f"A text {NO_PROSE} For an answer, compare passages of running text.",
        Limit.NARROWLY_LEARNT: model.narrowly_learnt(verdict.languages[0]),
        Limit.WORDS_ONLY: WORDS_ONLY,
        Limit.UNFAMILIAR: (
            f"The texts are unlike every kind that the model learnt from (nearest: {verdict.kind}). "
            "Strangers who write one kind of text look alike, so the ratio is held under 10. "
            f"For a firmer answer, {ASK_FOR_REFERENCE}."
        ),
        Limit.ALIKE_BUT_DISTANT: (
            "The two tests disagree: the texts have much in common, yet they differ more than one writer's "
            "usually do. They may share only a kind of text or a form, such as capitals or a scanner's "
            "errors; or one writer may have changed the subject. "
            + (_MORE_TEXT if verdict.reference_size else f"For an answer, {ASK_FOR_REFERENCE}.")
        ),
        Limit.NEAR_BUT_UNALIKE: (
            "The two tests disagree: the texts differ no more than one writer's usually do, yet they share "
            "little that sets them apart from other people's. Their style may be too plain to tell. "
            + _MORE_TEXT
        ),
        Limit.SHARED_PASSAGES: (
            f"The two sides share {counted(len(shared), 'passage')} "
            f"({counted(sum(len(passage.split()) for passage in shared), 'word')}). "
            "Copying and quoting are no evidence of authorship, so shared text was left out of both."
        ),
        Limit.REPEATED_PASSAGES: "Passages that the texts of one side repeat were counted once.",
        Limit.REFERENCE_NGRAMS: (
            f"The model learnt nothing from {first} texts of this kind, so the answer rests on the "
            "reference's own n-grams. It holds only if the reference is of the same kind as the pair."
        ),
        Limit.REFERENCE_COPY: (
            f"The reference holds a copy of a compared text, which was left out of it: "
            f"{some_of(verdict.reference_copies)}."
        ),
        Limit.REFERENCE_TOO_SMALL: (
            f"The reference is too small, and was not used: it needs {FEWEST_TEXTS} texts in {first} that "
            "are no copy of a compared text."
        ),
        Limit.REFERENCE_UNLIKE: (
            "The reference is of another kind than these texts, and was not used: beside it, any two of "
            "their kind would look alike."
        ),
    }
    return {name: words[name] for name in verdict.limits}


def limits_of_model(model: Collections, languages: Iterable[str]) -> dict[str, str]:
    words = " ".join(filter(None, map(model.narrowly_learnt, languages)))
    found = {Limit.NARROWLY_LEARNT.value: words, Limit.WORDS_ONLY.value: WORDS_ONLY * model.words_only}
    return {name: words for name, words in found.items() if words}
