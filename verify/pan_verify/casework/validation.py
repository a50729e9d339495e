"""Tries verification and attribution on texts whose writers are known, leaving out one work at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import median

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.reference import Reference
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.io.progress import progress
from pan_common.text.language import ENGLISH
from pan_verify.casework import validation_limits as limits
from pan_verify.casework.comparison import PairScorer, answer_of, ratio_of
from pan_verify.casework.delta import Delta
from pan_verify.casework.exhibits import Exhibit, Exhibits, Named, characters_in, middle
from pan_verify.casework.limits import limits_of_model
from pan_verify.casework.naming import named, probabilities
from pan_verify.casework.validation_figures import figures_of
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.results import Verdict
from pan_verify.trial_results import AtLength, Fold, Pair, Validation

FEWEST_WRITERS = 3
_MOST_FOLDS, _MOST_IN_OWN_NGRAMS = 600, 100  # the second fit a space each
_MOST_STRANGERS, _MOST_CHARACTERS = 800, 30_000_000  # pairs; that those read
_LENGTHS = 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000

Works = Mapping[str, Sequence[Exhibit]]


def validate(
    verifier: PairScorer,
    model: Collections,
    corpus: Mapping[str, Named],
    length: int | None,
    reference: Reference | None,
) -> Validation:
    _check_enough(Counter({author: len(own) for author, own in corpus.items()}), "")
    exhibits = Exhibits.of([], corpus, reference.openings if reference else [])
    language = _main_language(exhibits)
    known = exhibits.known_in(language)
    spare = _works_to_spare(known)
    which = f" in one language, each with {SHORTEST_PASSAGE} characters of prose that no other has too"
    _check_enough(Counter({author: 2 * bool(own) for author, own in zip(known, spare, strict=True)}), which)
    turns = [work for turn in zip_longest(*spare) for work in turn if work]
    chosen = sorted(turns[: _MOST_FOLDS if language in model.languages else _MOST_IN_OWN_NGRAMS])

    authors, works = list(known), [[work.text for work in own] for own in known.values()]
    fillers = [[text.text] for text in exhibits.reference_in(language)]
    candidates, delta = model.candidates([*works, *fillers], language), Delta(works)
    typical = median(len(works[author][place]) for author, place in chosen)
    questioned = min(typical, length or typical)
    lengths = sorted({cut for cut in (*_LENGTHS, length) if cut and cut <= questioned})
    strangers = _strangers_of_each(len(chosen), works, questioned)
    folds, hits, verdicts = [], defaultdict(list), list[Verdict]()
    for author, place in progress(chosen, len(chosen), "validating", "works"):
        work = works[author][place]
        cuts = [cut for cut in lengths if cut <= len(work)]
        texts = [middle(work, cut) for cut in (length or len(work), *cuts)]
        ratios = candidates.weigh_without(author, place, texts, len(authors))
        cosines = delta.cosines(texts, (author, place))
        ours, deltas = ratios.argmax(1), cosines.argmax(1)
        for cut, *choices in zip(cuts, ours[1:], deltas[1:], strict=True):
            hits[cut].append(np.equal(choices, author))
        sides = dict(_known_sides(works, author, place, strangers))
        own = verifier.predict([(side, texts[0]) for side in sides.values()], reference)
        pairs = tuple(
            Pair(authors[writer], ratio_of(verdict), answer_of(verdict), float(cosines[0, writer]))
            for writer, verdict in zip(sides, own, strict=True)
            if verdict.judged
        )
        verdicts += own
        name, work_name = named(probabilities(ratios[0], False), authors), known[authors[author]][place].name
        first, second = authors[ours[0]], authors[deltas[0]]
        folds.append(Fold(work_name, authors[author], len(texts[0]), first, name, second, pairs))

    by_length = tuple(AtLength(cut, len(own), *np.mean(own, 0).tolist()) for cut, own in sorted(hits.items()))
    found = limits.of_corpus(exhibits, known, language, len(fillers), language in model.languages)
    found |= limits.of_folds(folds, authors, len(turns), length) | limits.of_verdicts(verdicts)
    result = Validation(tuple(folds), tuple(authors), *figures_of(folds, authors), by_length)
    found = limits.of_figures(result, any(verdict.reference_size for verdict in verdicts)) | found
    return replace(result, limits=found | limits_of_model(model, [language]))


def _check_enough(works: Counter[str], which: str) -> None:
    if (enough := sum(count > 1 for count in works.values())) < FEWEST_WRITERS:
        raise UsageError(
            f"Validation needs at least {FEWEST_WRITERS} writers with 2 works each{which}, and found "
            f"{enough or 'none'} among {counted(len(works), 'writer')}. The pieces of a work count as one. "
            f"{limits.ENOUGH_WRITERS} writers or more give figures to rely on."
        )


def _main_language(exhibits: Exhibits) -> str:
    languages = Counter(text.language for own in exhibits.known.values() for text in own if text.text)
    return max(sorted(languages), key=languages.__getitem__, default=ENGLISH)


def _works_to_spare(known: Works) -> list[list[tuple[int, int]]]:
    """For each writer, by writer and place, in an order that favours no length."""
    random, found = np.random.default_rng(0), []
    for author, own in enumerate(known.values()):
        sizes, total = [len(work.text) for work in own], characters_in(own)
        places = random.permutation(len(own)).tolist()
        found.append([(author, n) for n in places if min(sizes[n], total - sizes[n]) >= SHORTEST_PASSAGE])
    return found


def _strangers_of_each(folds: int, works: Sequence[Sequence[str]], questioned: float) -> int:
    characters = questioned + sum(len(work) for own in works for work in own) / len(works)
    return max(int(min(_MOST_STRANGERS, _MOST_CHARACTERS / characters) // folds), 1)


def _known_sides(
    works: Sequence[Sequence[str]], author: int, place: int, strangers: int
) -> Iterator[tuple[int, Sequence[str]]]:
    """The rest of the writer's own works, and all those of some others."""
    yield author, [work for number, work in enumerate(works[author]) if number != place]
    others = np.random.default_rng([author, place]).permutation(np.delete(np.arange(len(works)), author))
    yield from ((other, works[other]) for other in sorted(others[:strangers].tolist()))
