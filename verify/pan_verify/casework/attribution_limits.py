"""What limits an attribution, in words, with what would help."""

from collections.abc import Mapping, Sequence

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.display import counted
from pan_common.io.inputs import some_of
from pan_common.text.language import language_name
from pan_verify.casework.comparison import SHORT_TEXT
from pan_verify.casework.exhibits import Exhibit, Exhibits
from pan_verify.casework.limits import ASK_FOR_REFERENCE, NO_PROSE
from pan_verify.collection_results import SelfTest
from pan_verify.results import Limit

_FEW_CANDIDATES = 5
_MOST_WRONG = 0.2  # of a self-test's names


def of_disagreement(has_reference: bool) -> dict[str, str]:
    advice = (
        "give more of that candidate's writing, on other subjects" if has_reference else ASK_FOR_REFERENCE
    )
    return {
        Limit.ALIKE_BUT_DISTANT.value: (
            "The two tests disagree on the likeliest candidate: the text has much in common with theirs, yet "
            "differs from them more than one writer's usually do. They may share only a subject or a kind of "
            f"text. For a firmer answer, {advice}."
        )
    }


def of_text(text: Exhibit, short: int = SHORT_TEXT) -> dict[str, str]:
    found, length = {}, counted(len(text.text), "character")
    if text.is_copy:
        return {
            "copy": f"It is a copy of {some_of(text.shared_with)}, and copying is no evidence of authorship."
        }
    if not text.is_prose:
        return {Limit.NOT_PROSE.value: f"It {NO_PROSE}"}
    if len(text.text) < SHORTEST_PASSAGE:
        found["too_short"] = f"It has {length} to compare, too few to judge."
    elif len(text.text) < short:
        found["short"] = f"Errors are commoner in a text of fewer than {short:,} characters."
    if text.shared_with:
        found["shared_passages"] = (
            f"It shares passages with {some_of(text.shared_with)}. Copying and quoting are no evidence of "
            "authorship, so they were left out."
        )
    return found


def of_no_lineup(language: str, candidates: int) -> dict[str, str]:
    name = language_name(language)
    who = "only one candidate has texts" if candidates else "no candidate has texts"
    words = f"It is in {name}, in which {who}. Style cannot be compared across languages."
    return {Limit.DIFFERENT_LANGUAGES.value: words}


def of_lineup(
    exhibits: Exhibits,
    known: Mapping[str, Sequence[Exhibit]],
    language: str,
    reference_size: int,
    is_learnt: bool,
    closed: bool,
) -> dict[str, str]:
    """`known` are the candidates who were compared, with their texts in that language."""
    found, every = {}, [text for own in exhibits.known.values() for text in own]
    if missing := [author for author in exhibits.known if author not in known]:
        found["candidates_left_out"] = (
            f"Not compared, for want of {SHORTEST_PASSAGE} characters of their own in "
            f"{language_name(language)}: {some_of(missing)}. Any of them may be the author."
        )
    if foreign := [
        text.name for a in known for text in exhibits.known[a] if text.text and text.language != language
    ]:
        found["known_in_other_languages"] = (
            f"Not in {language_name(language)}, and left out: {some_of(foreign)}."
        )
    if little := [a for a, own in known.items() if sum(len(text.text) for text in own) < SHORT_TEXT]:
        found["little_known"] = (
            f"Fewer than {SHORT_TEXT:,} characters are known of {some_of(little)}, so their texts are more "
            "often missed."
        )
    found |= of_known_texts(every) | of_reference(exhibits, language, reference_size)
    found |= {} if is_learnt else of_own_ngrams(language)
    if closed:
        found["closed"] = (
            "It is assumed that one of the candidates wrote it. If none did, the likeliest is named wrongly."
        )
    elif len(known) + reference_size < _FEW_CANDIDATES:
        found["few_candidates"] = (
            "So few candidates show little of how writers of this kind of text differ, so an outsider may "
            f"pass for one of them. For a firmer answer, {ASK_FOR_REFERENCE}."
        )
    return found


def of_known_texts(every: Sequence[Exhibit]) -> dict[str, str]:
    found = {}
    if others := [text.name for text in every if not text.is_prose]:
        found["known_not_prose"] = f"Known texts that are no prose were left out: {some_of(others)}."
    if copies := [f"{text.name} (of {text.shared_with[0]})" for text in every if text.is_copy]:
        found["known_copies"] = f"Known texts that are copies were left out: {some_of(copies)}."
    if sharing := [
        f"{text.name} (with {text.shared_with[0]})" for text in every if text.shared_with and text.text
    ]:
        found["known_shared_passages"] = (
            f"Passages that known texts share were left out of {some_of(sharing)}."
        )
    return found


def of_reference(exhibits: Exhibits, language: str, reference_size: int) -> dict[str, str]:
    found = {}
    if copies := [text.name for text in exhibits.reference if text.is_copy]:
        found[Limit.REFERENCE_COPY.value] = (
            f"Copies of other texts were left out of the reference: {some_of(copies)}."
        )
    if exhibits.reference and not reference_size:
        found[Limit.REFERENCE_TOO_SMALL.value] = (
            f"The reference was not used: it has no text of its own in {language_name(language)}."
        )
    return found


def of_own_ngrams(language: str) -> dict[str, str]:
    return {
        "own_ngrams": f"The model learnt nothing from {language_name(language)}, so the answer rests on the "
        "candidates' own n-grams, and more on topic than it would otherwise."
    }


def of_delta(choice: str | None, first: str) -> dict[str, str]:
    if choice in (None, first):
        return {}
    return {"delta_differs": "Cosine Delta, the second opinion, has another first choice. Take more care."}


def of_self_test(test: SelfTest | None) -> dict[str, str]:
    if test is None:
        return {
            "no_self_test": "No candidate has two texts, so the method could not be tested on this material."
        }
    names, texts = test.named_rightly + test.named_wrongly, len(test.texts)
    if test.named_wrongly > _MOST_WRONG * names or test.named_if_absent > _MOST_WRONG * texts:
        words = "The self-test often gave a wrong name. Trust a name here less than its probability says."
        return {"self_test_errs": words}
    return {}
