"""A verdict's limits in words, each with what would help."""

from collections.abc import Sequence

from pan_common.embedding.reference import FEWEST_TEXTS
from pan_common.io.inputs import some_of
from pan_common.text.language import ENGLISH, language_name
from pan_verify.results import Limit, Verdict

ASK_FOR_REFERENCE = (
    f"give --reference a folder of {FEWEST_TEXTS} or more texts of the same kind by other people"
)


def limits_in_words(
    verdict: Verdict, model_languages: Sequence[str], takes_reference: bool
) -> dict[str, str]:
    first, second = map(language_name, verdict.languages)
    unknown = [code for code in verdict.languages if code not in (*model_languages, ENGLISH)]
    known = ", ".join(sorted(map(language_name, model_languages)))
    a_reference_helps = takes_reference and first == second
    advice = f" For an answer, {ASK_FOR_REFERENCE}, in that language." if a_reference_helps else ""
    words: dict[str, str] = {
        Limit.DIFFERENT_LANGUAGES: (
            f"One text is in {first} and the other in {second}. Style cannot be compared across languages."
        ),
        Limit.NOT_ENGLISH: (
            f"A text is not English but {language_name(unknown[0]) if unknown else first}, and the model "
            f"knows only {known}.{advice}"
        ),
        Limit.UNKNOWN_LANGUAGE: f"A text is in English, and the model knows only {known}.{advice}",
        Limit.UNFAMILIAR: (
            f"The texts are unlike every kind that the model learnt from (nearest: {verdict.kind}). "
            "Strangers who write one kind of text look alike, so the ratio is held to what trials on other "
            f"unfamiliar kinds support. For a firmer answer, {ASK_FOR_REFERENCE}."
        ),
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
