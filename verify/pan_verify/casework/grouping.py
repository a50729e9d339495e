"""Which texts of a collection share a writer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.errors import UsageError
from pan_common.text.language import language_of
from pan_common.text.overlap import Remainder, each_once
from pan_common.text.prose import is_prose
from pan_verify.casework import grouping_limits as limits
from pan_verify.casework.branch_support import branch_support
from pan_verify.casework.clustering import Merge, average_linkage, groups_of, prior_log_odds, tree_of
from pan_verify.casework.exhibits import Named
from pan_verify.casework.limits import limits_of_model
from pan_verify.collection_results import TREE_TOP, Grouping, Link
from pan_verify.networks.contrastive.collections import Collections

_MOST_LINKS = 1000
# One merge settles several pairs, and a text's likeliest partner is likelier than a pair at random. So
# branches join before the mean pair across them has even odds, but never on a ratio that a handful of
# strangers would reach by chance. Both were chosen on folders of training authors.
_LEAST_LOG_ODDS, _LEAST_LOG_RATIO = float(np.log(1 / 20)), float(np.log(3))


@dataclass(frozen=True)
class _Judged:
    """The texts in one language."""

    places: list[int]
    log_ratios: np.ndarray
    prior: float
    merges: list[Merge]


def group(model: Collections, texts: Named, authors: int | None, support: bool) -> Grouping:
    names = tuple(name for name, _ in texts)
    # The order that they came in must not matter, and a repeated passage stays in the longest text.
    order = sorted(range(len(texts)), key=lambda place: (-len(texts[place][1]), texts[place][1]))
    rests = _without_repeats([text for _, text in texts], order)
    by_language = defaultdict(list)
    for place in order:
        if len(rests[place].text) >= SHORTEST_PASSAGE and is_prose(rests[place].text):
            by_language[language_of(rests[place].text)].append(place)
    judged = {code: it for code, own in by_language.items() if (it := _judge(model, rests, own, code))}

    merges = sorted(
        (merge for own in judged.values() for merge in own.merges), key=lambda merge: merge.height
    )
    compared = {place for own in judged.values() for place in own.places}
    cut, taken = _cut(merges, list(judged.values()), authors)
    copies = [Merge(0, rest.sources[0], place) for place, rest in enumerate(rests) if rest.is_copy]
    log_ratios = np.zeros((len(texts), len(texts)), np.float32)
    for own in judged.values():
        columns = np.array(own.places)
        for place, row in zip(own.places, own.log_ratios, strict=True):
            log_ratios[place, columns] = row
    links = sorted(
        (link for own in judged.values() for link in _links(own)), key=lambda link: (-link.probability, link)
    )
    found = limits.of_texts(names, rests, by_language, judged.keys(), model.languages.keys())
    found |= limits_of_model(model, judged)
    found |= limits.of_chance([len(own.places) for own in judged.values()], TREE_TOP - cut, authors)
    tree = tree_of(copies + merges, len(texts))
    by_code = {code: own.places for code, own in judged.items()}
    return Grouping(
        names,
        groups_of(copies + merges[:taken], len(texts)),
        tuple(links[:_MOST_LINKS]),
        log_ratios,
        tree,
        cut,
        tuple(len(rest.text) if place in compared else 0 for place, rest in enumerate(rests)),
        found,
        branch_support(model, [rest.text for rest in rests], by_code, tree) if support else None,
    )


def _without_repeats(texts: Sequence[str], order: Sequence[int]) -> list[Remainder]:
    """Each as it is compared."""
    rests = dict(zip(order, each_once([texts[place] for place in order]), strict=True))
    return [
        replace(rest, text=rest.unless_a_copy, sources=tuple(order[number] for number in rest.sources))
        for _, rest in sorted(rests.items())
    ]


def _judge(
    model: Collections, rests: Sequence[Remainder], places: list[int], language: str
) -> _Judged | None:
    log_ratios = model.log_ratios([rests[place].text for place in places], language)
    if log_ratios is None:
        return None
    return _Judged(places, log_ratios, prior_log_odds(log_ratios), average_linkage(log_ratios, places))


def _cut(merges: Sequence[Merge], judged: Sequence[_Judged], authors: int | None) -> tuple[float, int]:
    """Its height, and how many merges lie below it."""
    sizes, heights = [len(own.places) for own in judged], [merge.height for merge in merges]
    if authors is None:
        prior = np.average([own.prior for own in judged], weights=sizes) if judged else 0
        cut = TREE_TOP - max(_LEAST_LOG_ODDS - float(prior), _LEAST_LOG_RATIO)
        return cut, int(np.searchsorted(heights, cut, "right"))
    if not len(sizes) <= authors <= sum(sizes):
        languages = f", in {len(sizes)} languages that cannot be joined" if len(sizes) > authors else ""
        raise UsageError(
            f"The texts cannot be sorted into {authors:,}: {sum(sizes):,} can be compared{languages}."
        )
    taken, edges = sum(sizes) - authors, [0, *heights, 2 * TREE_TOP]
    return (edges[taken] + edges[taken + 1]) / 2, taken


def _links(judged: _Judged) -> Iterator[Link]:
    """The likeliest pairs of those whose ratio favours one writer."""
    ratios, pairs = np.zeros(0, np.float32), np.zeros((0, 2), int)
    for first, row in enumerate(judged.log_ratios):
        later = row[first + 1 :].astype(np.float32)
        seconds = np.flatnonzero(later > (ratios[-1] if len(ratios) == _MOST_LINKS else 0))
        if len(seconds):
            ratios = np.concatenate([ratios, later[seconds]])
            pairs = np.concatenate(
                [pairs, np.column_stack([np.full(len(seconds), first), first + 1 + seconds])]
            )
            kept = np.argsort(-ratios, kind="stable")[:_MOST_LINKS]
            ratios, pairs = ratios[kept], pairs[kept]
    for pair, ratio in zip(pairs.tolist(), ratios.tolist(), strict=True):
        first, second = sorted(judged.places[number] for number in pair)
        yield Link(first, second, ratio, float(expit(ratio + judged.prior)))
