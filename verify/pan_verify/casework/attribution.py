"""Who among some candidates wrote each questioned text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.vectors import in_batches
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of
from pan_common.io.progress import progress
from pan_verify.casework import attribution_limits as limits
from pan_verify.casework.delta import Delta
from pan_verify.casework.exhibits import Exhibit, Exhibits, Named, characters_in
from pan_verify.casework.limits import limits_of_model
from pan_verify.casework.naming import named, probabilities
from pan_verify.casework.self_test import self_test
from pan_verify.collection_results import Attribution, Candidate
from pan_verify.networks.contrastive.collections import Collections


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
    usable = [author for author, own in exhibits.known.items() if characters_in(own) >= SHORTEST_PASSAGE]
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


def _in_language(
    model: Collections, texts: Sequence[Exhibit], language: str, exhibits: Exhibits, closed: bool, habits: int
) -> Iterator[Attribution]:
    known = exhibits.known_in(language)
    # A reference's texts stand in the line-up too, as candidates who cannot be named.
    fillers = [[text] for text in exhibits.reference_in(language)]
    lineup = [[text.text for text in own] for own in (*known.values(), *fillers)]
    if len(known) <= closed or len(lineup) < 2:
        why = limits.of_no_lineup(language, len(known))
        yield from (_unjudged(text, exhibits, closed, why) for text in texts)
        return
    candidates = model.candidates(lineup, language)
    authors, test = list(known), self_test(candidates, known, closed, len(lineup) > 2)
    absent = tuple(Candidate(author, 0.0) for author in exhibits.known if author not in known)
    shared = limits.of_lineup(exhibits, known, language, len(fillers), language in model.languages, closed)
    shared |= limits.of_self_test(test) | limits_of_model(model, [language])
    weighed = progress(
        candidates.weigh([text.text for text in texts], len(known), habits),
        len(texts),
        "attributing",
        "texts",
    )
    second_opinions, names = _delta_choices(texts, lineup[: len(known)], authors), np.array(authors, object)
    for (log_ratios, doubted, contrasts), text, delta in zip(weighed, texts, second_opinions, strict=True):
        chances = probabilities(log_ratios, closed)
        order = np.argsort(-log_ratios, kind="stable")
        # As `Candidate._make`, without a call in Python for each of up to millions.
        ranked = map(
            partial(tuple.__new__, Candidate), zip(names[order], chances[order].tolist(), strict=True)
        )
        doubts = limits.of_disagreement(bool(fillers)) if doubted else {}
        doubts |= limits.of_delta(delta, authors[order[0]])
        yield Attribution(
            text.name,
            (*ranked, *absent),
            float(chances[-1]),
            named(chances, authors),
            len(text.text),
            limits=limits.of_text(text) | doubts | shared,
            shared_with=text.shared_with,
            habits=tuple(contrasts),
            self_test=test,
            delta_choice=delta,
        )


def _delta_choices(
    texts: Sequence[Exhibit], known: Sequence[Sequence[str]], authors: Sequence[str]
) -> Iterator[str | None]:
    if len(authors) < 2:
        yield from [None] * len(texts)
        return
    delta = Delta(known)
    for batch in in_batches([text.text for text in texts]):
        yield from (authors[place] for place in delta.cosines(batch).argmax(1))


def _unjudged(text: Exhibit, exhibits: Exhibits, closed: bool, why: dict[str, str]) -> Attribution:
    *chances, none = probabilities(np.zeros(len(exhibits.known)), closed).tolist()
    candidates = tuple(map(Candidate, exhibits.known, chances))
    return Attribution(
        text.name, candidates, none, None, len(text.text), False, limits.of_text(text) | why, text.shared_with
    )
