"""The texts that a program passes for attribution or grouping: checked, named and cleaned."""

from collections.abc import Iterable, Mapping
from numbers import Integral

from pan_common.io import limits
from pan_common.io.arguments import items_of, wrong_type
from pan_common.io.errors import UsageError
from pan_verify.casework.sizes import MOST_CANDIDATES, MOST_CHARACTERS, MOST_KNOWN_TEXTS
from pan_verify.data.cleaning import clean_lines

Texts = Mapping[str, str] | Iterable[str]
ByWriter = Mapping[str, str | Texts]

_CANDIDATES_CALL = 'Pass candidates={"name": [text, text, ...], ...}.'


def checked(text: object, call: str) -> str:
    if not isinstance(text, str):
        raise wrong_type(text, "A text must be a string", call)
    limits.check_text(text)
    return text


def named_texts(texts: object, most: int, call: str, prefix: str = "texts") -> list[tuple[str, str]]:
    """As they were given. A list's texts are named by their places."""
    if isinstance(texts, Mapping):
        limits.check(len(texts), most, "texts")
        return [(str(name), checked(text, call)) for name, text in texts.items()]
    found = []
    for number, text in enumerate(items_of(texts, "Expected a list or a dict of texts", call)):
        limits.check(number + 1, most, "texts")
        found.append((f"{prefix}[{number}]", checked(text, call)))
    return found


def named_candidates(
    candidates: object, what: str = "The candidates", call: str = _CANDIDATES_CALL
) -> dict[str, list[tuple[str, str]]]:
    if not isinstance(candidates, Mapping):
        raise wrong_type(candidates, f"{what} must be a dict", call)
    limits.check(len(candidates), MOST_CANDIDATES, "candidates")
    found = {
        str(author): named_texts([own] if isinstance(own, str) else own, MOST_KNOWN_TEXTS, call, str(author))
        for author, own in candidates.items()
    }
    limits.check(sum(map(len, found.values())), MOST_KNOWN_TEXTS, "known texts")
    return found


def cleaned_by_writer(corpus: object, what: str, call: str) -> dict[str, list[tuple[str, str]]]:
    found = named_candidates(corpus, what, call)
    return dict(zip(found, cleaned(*found.values()), strict=True))


def check_whole_number(value: object, least: int, what: str, call: str) -> None:
    """None passes."""
    if value is not None and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise wrong_type(value, f"{what} must be a whole number", call)
    if value is not None and int(value) < least:
        raise UsageError(f"{what} must be {least} or more, not {value}.")


def cleaned(*collections: list[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    limits.check(sum(len(text) for own in collections for _, text in own), MOST_CHARACTERS, "characters")
    return [[(name, clean_lines(text)) for name, text in own] for own in collections]
