"""Checks each submission against its claimed writer's earlier work, with the class as the cohort."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of
from pan_verify.casework import screening_limits as limits
from pan_verify.casework.comparison import support
from pan_verify.casework.exhibits import Exhibit, Exhibits, Named
from pan_verify.casework.limits import limits_of_model
from pan_verify.casework.threshold import class_test
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.trial_results import SHARED_TEXT, ClassTest, Screened, Screening

Claim = tuple[str, Exhibit]


def screen(
    model: Collections, submitted: Mapping[str, Named], known: Mapping[str, Named], habits: int
) -> Screening:
    writers = _writers_named([name for name, own in submitted.items() if own], known)
    given = sorted((writers.get(name, name), text) for name, own in submitted.items() for text in own)
    claimed = [author for author, _ in given]
    exhibits = Exhibits.of([text for _, text in given], known, [], claimed)
    by_language = defaultdict[str, list[Claim]](list)
    for author, text in zip(claimed, exhibits.questioned, strict=True):
        by_language[text.language].append((author, text))
    texts, tests, shared = list[Screened](), list[ClassTest](), limits.of_known(exhibits)
    for language, claims in sorted(by_language.items(), key=lambda item: (len(item[1]), item[0])):
        found, test, own = _in_language(model, claims, exhibits, language, habits)
        texts, tests, shared = texts + found, [test, *tests] if test else tests, shared | own
    texts.sort(key=_trouble_first)
    return Screening(tuple(texts), tuple(tests), limits.of_flags(texts) | shared)


def _writers_named(claimed: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The known writer for each name that has one. Ann_essay3 is Ann's, unless it is a writer's own name."""

    def plain(name: str) -> str:
        return unicodedata.normalize("NFKC", name).casefold().strip()

    spellings, found = {plain(name): name for name in known}, {}
    for name in claimed:
        parts = plain(name).split("_")
        shorter = (spellings.get("_".join(parts[:end])) for end in range(len(parts), 0, -1))
        if writer := name if name in known else next(filter(None, shorter), None):
            found[name] = writer
    if not found:
        new, old = (some_of(list(names), 3) or "nobody" for names in (claimed, known))
        raise UsageError(
            f"No submission is by a writer of the earlier work. The submissions name {new}, and the earlier "
            f"work {old}. Give each writer the same name in both."
        )
    return found


def _in_language(
    model: Collections, claims: Sequence[Claim], exhibits: Exhibits, language: str, habits: int
) -> tuple[list[Screened], ClassTest | None, dict[str, str]]:
    """With the limits that hold for all of them."""
    known = {author: [text.text for text in own] for author, own in exhibits.known_in(language).items()}
    found, usable = [], []
    for author, text in claims:
        known_length = sum(map(len, known.get(author, ())))
        own = limits.of_claim(text, author, exhibits.known.get(author), known_length)
        found.append(Screened(text.name, author, len(text.text), known_length, limits=own))
        if len(text.text) >= SHORTEST_PASSAGE and known_length >= limits.LEAST_KNOWN:
            usable.append(len(found) - 1)
    if not usable or len(known) < limits.FEWEST_WRITERS:
        for place in usable:
            found[place] = replace(found[place], limits={**found[place].limits, **limits.of_few(language)})
        return found, None, {}
    lineup, places = list(known.values()), {author: place for place, author in enumerate(known)}
    test, is_enough = class_test(model, lineup, language, [found[place].length for place in usable])
    authors, texts = [places[claims[n][0]] for n in usable], [claims[n][1].text for n in usable]
    checked = model.candidates(lineup, language).check(texts, authors, habits)
    for place, claimed, (log_ratios, contrasts) in zip(usable, authors, checked, strict=True):
        ratio = float(np.exp(log_ratios[claimed]))
        answer = False if ratio < test.threshold else True if ratio > 1 and support(ratio) else None
        found[place] = replace(
            found[place], likelihood_ratio=ratio, same_author=answer, habits=tuple(contrasts)
        )
    shared = limits.of_class(list(map(len, lineup)), is_enough, language, language in model.languages)
    return found, test, shared | limits_of_model(model, [language])


def _trouble_first(text: Screened) -> tuple[bool, bool, float, str, str]:
    ratio = np.inf if text.likelihood_ratio is None else text.likelihood_ratio
    return text.same_author is not False, text.answer != SHARED_TEXT, ratio, text.author, text.name
