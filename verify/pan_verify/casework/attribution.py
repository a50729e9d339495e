"""Who among some candidates wrote each questioned text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of
from pan_common.io.progress import progress
from pan_verify.casework import attribution_limits as limits
from pan_verify.casework.exhibits import Exhibit, Exhibits, Named
from pan_verify.casework.limits import narrow_languages
from pan_verify.casework.naming import named, probabilities
from pan_verify.casework.self_test import self_test
from pan_verify.collection_results import Attribution, Candidate
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.networks.evidence import MOST_IN_USE

_MOST_OWN_PASSAGES, _MOST_PASSAGES = 40, 2000  # of a candidate; of all


def attribute(
    model: Collections,
    questioned: Named,
    candidates: Mapping[str, Named],
    reference: Named,
    closed: bool,
    habits: int,
) -> list[Attribution]:
    _check_count(list(candidates), bool(reference) and not closed, "")
    exhibits = Exhibits.of(questioned, candidates, reference)
    usable = [author for author, own in exhibits.known.items() if _is_enough(own)]
    which = f" with {SHORTEST_PASSAGE} characters or more that no other candidate has too"
    _check_count(usable, bool(reference) and not closed, which)
    found, by_language = {}, defaultdict(list)
    for number, text in enumerate(exhibits.questioned):
        if len(text.text) >= SHORTEST_PASSAGE:
            by_language[text.language].append(number)
        else:
            found[number] = _unjudged(text, exhibits, closed, {})
    for language, numbers in by_language.items():
        texts = [exhibits.questioned[number] for number in numbers]
        found |= zip(numbers, _in_language(model, texts, language, exhibits, closed, habits), strict=True)
    return [found[number] for number in range(len(questioned))]


def _check_count(authors: Sequence[str], one_will_do: bool, which: str) -> None:
    if len(authors) < 2 - one_will_do:
        found = f"only {some_of(authors)}" if authors else "none"
        raise UsageError(
            f"Attribution needs two candidates or more{which}, and found {found}. "
            "For one, use compare, or give a reference and allow that none of the candidates wrote it."
        )


def _is_enough(texts: Sequence[Exhibit]) -> bool:
    return sum(len(text.text) for text in texts) >= SHORTEST_PASSAGE


def _in_language(
    model: Collections, texts: Sequence[Exhibit], language: str, exhibits: Exhibits, closed: bool, habits: int
) -> Iterator[Attribution]:
    def usable(own: Sequence[Exhibit]) -> list[Exhibit]:
        return [text for text in own if text.language == language and text.text]

    known = {author: own for author in exhibits.known if _is_enough(own := usable(exhibits.known[author]))}
    known = {author: _shortened(own, len(known)) for author, own in known.items()}
    # A reference's texts stand in the line-up too, as candidates who cannot be named.
    fillers = [[text] for text in usable(exhibits.reference) if _is_enough([text])][:MOST_IN_USE]
    lineup = [[text.text for text in own] for own in (*known.values(), *fillers)]
    candidates = model.candidates(lineup, language) if len(known) > closed else None
    if candidates is None:
        why = limits.of_no_lineup(language, len(known))
        yield from (_unjudged(text, exhibits, closed, why) for text in texts)
        return
    authors, test = list(known), self_test(candidates, known, closed, len(lineup) > 2)
    absent = tuple(Candidate(author, 0.0) for author in exhibits.known if author not in known)
    shared = limits.of_lineup(exhibits, known, language, len(fillers), language in model.languages, closed)
    shared |= limits.of_self_test(test) | narrow_languages(model, [language])
    weighed = progress(
        candidates.weigh([text.text for text in texts], len(known), habits),
        len(texts),
        "attributing",
        "texts",
    )
    for (log_ratios, doubted, contrasts), text in zip(weighed, texts, strict=True):
        chances = probabilities(log_ratios, closed)
        order, values, author = (
            np.argsort(-log_ratios, kind="stable").tolist(),
            chances.tolist(),
            named(chances, authors),
        )
        yield Attribution(
            text.name,
            (*[Candidate(authors[place], values[place]) for place in order], *absent),
            values[-1],
            author,
            len(text.text),
            limits=limits.of_text(text) | (limits.DISAGREEMENT if doubted else {}) | shared,
            shared_with=text.shared_with,
            habits=tuple(contrasts),
            self_test=test,
        )


def _shortened(texts: list[Exhibit], candidates: int) -> list[Exhibit]:
    """More of a candidate adds little, so past that each text gives its share, from its middle."""
    most = min(max(_MOST_PASSAGES // candidates, 1), _MOST_OWN_PASSAGES) * LONGEST_PASSAGE
    if (spare := 1 - most / sum(len(text.text) for text in texts)) <= 0:
        return texts
    margins = [int(len(text.text) * spare / 2) for text in texts]
    return [replace(t, text=t.text[n : len(t.text) - n]) for t, n in zip(texts, margins, strict=True)]


def _unjudged(text: Exhibit, exhibits: Exhibits, closed: bool, why: dict[str, str]) -> Attribution:
    *chances, none = probabilities(np.zeros(len(exhibits.known)), closed).tolist()
    candidates = tuple(map(Candidate, exhibits.known, chances))
    return Attribution(
        text.name, candidates, none, None, len(text.text), False, limits.of_text(text) | why, text.shared_with
    )
