"""What the commands on many texts share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pan_common.documents.collection import TextCollection
from pan_common.io.display import CAUTION, NOT_PROOF, counted, printable, wrapped
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of

CLOSING_LINES = "\n" + wrapped(f"{NOT_PROOF} {CAUTION}")

_SENTENCES_OF_A_KIND = 5
_WIDEST_COLUMN = 60  # one long name must not push every row across the screen


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise UsageError(f"{count:,} {what} are past the limit of {most:,}. Name fewer.")


def exit_status(collection: TextCollection) -> int:
    return 1 if collection.unreadable else 0


def joined_limits(*limits: Mapping[str, str]) -> dict[str, str]:
    """Where two have one name, both sentences stay."""
    joined: dict[str, str] = {}
    for name, words in (item for some in limits for item in some.items()):
        joined[name] = f"{joined[name]} {words}" if name in joined else words
    return joined


def limit_lines(limits: Iterable[str], of_what: str) -> Iterator[str]:
    if limits := list(limits):
        yield f"\nWhat limits {of_what}:"
        yield from (wrapped(limit, "  - ") for limit in limits)


def limits_of_texts(texts: Sequence[tuple[str, Mapping[str, str]]]) -> Iterator[str]:
    """Of names with their limits: each sentence once, with the texts that it is about unless that is all."""
    kinds = defaultdict[str, dict[str, list[str]]](dict)
    for name, limits in texts:
        for kind, words in limits.items():
            kinds[kind].setdefault(words, []).append(name)
    for kind, sentences in kinds.items():
        items = list(sentences.items())
        for words, names in items[:_SENTENCES_OF_A_KIND]:
            is_plain = len(names) == len(texts) or (len(names) == 1 and names[0] in words)
            yield words if is_plain else f"{some_of(names, 3)}: {words}"
        if more := sum(len(names) for _, names in items[_SENTENCES_OF_A_KIND:]):
            yield f"The limit {kind} also holds for {counted(more, 'other text')}: see --json or --csv."


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return [printable("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
