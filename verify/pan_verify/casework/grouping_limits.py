"""What limits a grouping, in words."""

import math
from collections.abc import Collection, Mapping, Sequence

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.reference import FEWEST_TEXTS
from pan_common.io.display import counted
from pan_common.io.inputs import some_of
from pan_common.text.language import language_name
from pan_common.text.overlap import Remainder
from pan_verify.casework.comparison import SHORT_TEXT
from pan_verify.casework.limits import NO_PROSE
from pan_verify.results import Limit


def of_texts(
    names: Sequence[str],
    rests: Sequence[Remainder],
    by_language: Mapping[str, Sequence[int]],
    judged: Collection[str],
    learnt: Collection[str],
) -> dict[str, str]:
    """`judged` and `learnt` are languages."""
    found, texts = {}, list(zip(names, rests, strict=True))
    if copies := [f"{name} (of {names[rest.sources[0]]})" for name, rest in texts if rest.is_copy]:
        found["copy"] = (
            f"Copies are no evidence, and are only placed beside their originals: {some_of(copies)}."
        )
    if sharing := [
        f"{name} (with {names[rest.sources[0]]})" for name, rest in texts if rest.sources and rest.text
    ]:
        found["shared_passages"] = (
            f"Shared passages are no evidence, and were left out of {some_of(sharing)}."
        )
    if too_short := [name for name, rest in texts if len(rest.text) < SHORTEST_PASSAGE and not rest.is_copy]:
        found["too_short"] = (
            f"With under {SHORTEST_PASSAGE} characters, these stand alone unjudged: {some_of(too_short)}."
        )
    placed = {place for own in by_language.values() for place in own}
    if others := [
        n for at, (n, rest) in enumerate(texts) if len(rest.text) >= SHORTEST_PASSAGE and at not in placed
    ]:
        found[Limit.NOT_PROSE.value] = (
            f"Each of these stands alone unjudged: {some_of(others)}. It {NO_PROSE}"
        )
    if short := sum(SHORTEST_PASSAGE <= len(rest.text) < SHORT_TEXT for rest in rests):
        found["short"] = (
            f"Errors are commoner in texts of fewer than {SHORT_TEXT:,} characters, like {short:,} of these."
        )
    if len(by_language) > 1:
        counts = ", ".join(f"{len(own):,} in {language_name(code)}" for code, own in by_language.items())
        found[Limit.DIFFERENT_LANGUAGES.value] = (
            f"Style cannot be compared across languages, and there are {counts}."
        )
    if alone := [names[place] for code, own in by_language.items() if code not in judged for place in own]:
        found["too_few"] = (
            f"Their language has too few texts here, so these stand alone: {some_of(sorted(alone))}. "
            f"It takes two, or {FEWEST_TEXTS} in a language that the model did not learn."
        )
    if unknown := [language_name(code) for code in judged if code not in learnt]:
        found["own_ngrams"] = (
            f"The model learnt nothing from {some_of(unknown)}, so the groups rest on the texts' own "
            "n-grams, and more on topic than they would otherwise."
        )
    return found


def of_chance(sizes: Sequence[int], least_log_ratio: float, authors: int | None) -> dict[str, str]:
    """`sizes` are the numbers of texts that were compared with each other."""
    if not (pairs := sum(math.comb(size, 2) for size in sizes)):
        return {}
    found = {}
    if authors is not None:
        found["told"] = (
            f"The texts were sorted into {counted(authors, 'group')} as asked, however weak the evidence."
        )
    if pairs > 1:
        ratio = f"{float(f'{math.exp(least_log_ratio):.2g}'):,.10g}"
        joined = (
            ""
            if authors
            else f", and texts were joined only at a likelihood ratio of {ratio} or more on average"
        )
        found["chance"] = (
            f"Among {pairs:,} pairs, some look alike by chance. The probabilities allow for that{joined}."
        )
    found["relative"] = (
        "The texts are judged against each other. If one person wrote most of them, theirs may be split; "
        "a few of another kind than the rest may be joined."
    )
    return found
