"""Attributions as lines, as JSON and as CSV. `notes` are the limits from reading that hold for every text."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import msgspec

from pan_common.io.display import counted, printable, probability, wrapped
from pan_common.io.inputs import some_of
from pan_common.io.own_output import ATTRIBUTION_COLUMNS
from pan_common.io.run_record import record_as_json
from pan_common.io.spreadsheet import LINE_END, MARK, cells
from pan_verify.collection_results import NAMED_FROM, NONE_OF_THESE, Attribution, Candidate, SelfTest
from pan_verify.commands.many_texts import CLOSING_LINES, aligned, joined_limits, limit_lines, limits_of_texts
from pan_verify.reports import attribution_words as words

_CANDIDATES_SHOWN, _NAMES_COUNTED = 5, 10
_WHAT_A_NAME_TAKES = f"A name is given at a probability of {NAMED_FROM} or more."


def as_lines(attributions: Sequence[Attribution], closed: bool, notes: Mapping[str, str]) -> Iterator[str]:
    yield from _ranking(attributions[0], closed) if len(attributions) == 1 else _table(attributions, closed)
    if test := _self_test(attributions):
        yield "\n" + wrapped(_self_test_in_words(test))
    limits = [*notes.values(), *limits_of_texts([(text.name, text.limits) for text in attributions])]
    yield from limit_lines(limits, "this answer" if len(attributions) == 1 else "these answers")
    yield CLOSING_LINES


def print_json(
    attributions: Sequence[Attribution], notes: Mapping[str, str], unreadable: object, model: str
) -> None:
    """A text at a time, since each lists every candidate."""
    spelt = cache(_in_ascii)
    print('{"texts": [', end="")
    for number, attribution in enumerate(attributions):
        text = {
            "file": _in_ascii(attribution.name),
            "candidates": [
                {"author": spelt(name), "probability": float(p)} for name, p in attribution.candidates
            ],
            "none": float(attribution.none),
            "author": spelt(attribution.author),
            "delta_choice": spelt(attribution.delta_choice),
            "limits": _in_ascii(joined_limits(attribution.limits, notes)),
        }
        print(", " * bool(number), msgspec.json.encode(text).decode(), sep="", end="")
    test = _self_test(attributions)
    rest = {"self_test": test and _self_test_counts(test), "unreadable": unreadable, "model": model}
    print("], ", json.dumps(rest | {"record": record_as_json()}).removeprefix("{"), sep="")


def as_csv(
    attributions: Sequence[Attribution], authors: Sequence[str], notes: Mapping[str, str]
) -> Iterator[str]:
    yield MARK + cells([*ATTRIBUTION_COLUMNS, *authors, "limits"]) + LINE_END
    for attribution in attributions:
        shares = dict(attribution.candidates)
        figures = map(_rounded, (attribution.none, *(shares.get(author, 0.0) for author in authors)))
        limits = " ".join(joined_limits(attribution.limits, notes).values())
        yield cells([attribution.name, attribution.author or "", *figures, limits]) + LINE_END


def _in_ascii(value: object) -> msgspec.Raw:
    """msgspec is far quicker at numbers, but refuses an undecodable file name and escapes no letter."""
    return msgspec.Raw(json.dumps(value))


def _rounded(share: float) -> float:
    """Never to certainty. 0 is for what was ruled out."""
    return min(max(float(f"{share:.6g}"), 1e-99), 0.999999) if share else 0


def _ranking(attribution: Attribution, closed: bool) -> Iterator[str]:
    yield printable(f"{attribution.name}: {words.headline([attribution])}.")
    if not attribution.judged:
        yield "It could not be compared with the candidates."
        return
    rows = [(name, words.figure(share)) for name, share in attribution.candidates[:_CANDIDATES_SHOWN]]
    if others := attribution.candidates[_CANDIDATES_SHOWN:]:
        rows.append((f"The other {len(others):,} together", probability(sum(share for _, share in others))))
    if not closed:
        rows.append((NONE_OF_THESE, probability(attribution.none)))
    yield from aligned([(name, share.rjust(5)) for name, share in rows])
    yield "\n" + wrapped(f"{_WHAT_A_NAME_TAKES} {words.second_opinion(attribution)}")


def _table(attributions: Sequence[Attribution], closed: bool) -> Iterator[str]:
    rows = [["Text", "Answer", "First choice", "Next", NONE_OF_THESE, "Cosine Delta"]]
    for text in attributions:
        first, second = [*map(_with_probability, text.candidates[:2]), ""][:2]
        delta = (text.delta_choice or "") + " (differs)" * ("delta_differs" in text.limits)
        judged = [first, second, probability(text.none), delta]
        rows.append([text.name, text.answer, *(judged if text.judged else ["not compared", "", "", ""])])
    yield from aligned([row[:4] + row[5:] for row in rows] if closed else rows)
    named = Counter(a.author for a in attributions if a.author is not None)
    counts = some_of([f"{name} {count:,}" for name, count in named.most_common()], _NAMES_COUNTED)
    yield "\n" + wrapped(
        f"{words.headline(attributions)}{f': {counts}' * (len(named) > 1)}. {_WHAT_A_NAME_TAKES}"
    )


def _with_probability(candidate: Candidate) -> str:
    return f"{words.figure(candidate.probability):>5} {candidate.author}"


def _self_test(attributions: Sequence[Attribution]) -> SelfTest | None:
    """Of all the languages together."""
    tests = {id(a.self_test): a.self_test for a in attributions if a.self_test}
    texts = tuple(dict.fromkeys(text for test in tests.values() for text in test.texts))
    return SelfTest(texts, any(test.tried_absent for test in tests.values())) if texts else None


def _self_test_counts(test: SelfTest) -> dict[str, int | None]:
    return {
        "texts": len(test.texts),
        "first_choices_right": test.first_choices_right,
        "named_rightly": test.named_rightly,
        "named_wrongly": test.named_wrongly,
        "named_if_absent": test.named_if_absent if test.tried_absent else None,
    }


def _self_test_in_words(test: SelfTest) -> str:
    absent = f" With their writer taken away, {test.named_if_absent:,} got another's name."
    return (
        f"Self-test: of {counted(len(test.texts), 'known text')}, each left out in turn, the first choice "
        f"was right for {test.first_choices_right:,}; {test.named_rightly:,} got the right name and "
        f"{test.named_wrongly:,} a wrong one.{absent if test.tried_absent else ''}"
    )
