"""Attributes the candidates' own texts as if they were questioned, to show how far to trust the answers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.forks import in_forks
from pan_common.io.progress import progress
from pan_verify.casework.exhibits import Exhibit
from pan_verify.casework.naming import named, probabilities
from pan_verify.collection_results import LeftOut, SelfTest
from pan_verify.networks.contrastive.candidates import Candidates

_MOST_ROUNDS, _ENOUGH_TEXTS = 10, 150
_MOST_CHARACTERS = 12_000_000  # that all the rounds embed again


def self_test(
    candidates: Candidates, known: Mapping[str, Sequence[Exhibit]], closed: bool, can_lose_one: bool
) -> SelfTest | None:
    authors, texts = list(known), list(known.values())
    absent, rounds, found = can_lose_one and not closed, list(_rounds(texts)), []
    results = in_forks(lambda chosen: candidates.left_out(chosen, len(authors), absent), rounds)
    shown = progress(results, len(rounds), "self-test", "rounds")
    for chosen, (present, without) in zip(rounds, shown, strict=True):
        for (author, place), ratios, of_others in zip(chosen, present, without, strict=True):
            text, first = texts[author][place], authors[ratios.argmax()]
            wrongly = (
                named(probabilities(of_others, False), authors) if np.isfinite(of_others).any() else None
            )
            name = named(probabilities(ratios, closed), authors)
            found.append(LeftOut(text.name, len(text.text), authors[author], first, name, wrongly))
    return (
        SelfTest(tuple(sorted(found, key=lambda text: (text.author, text.name))), absent) if found else None
    )


def _rounds(texts: Sequence[Sequence[Exhibit]]) -> Iterator[list[tuple[int, int]]]:
    """Each leaves out one text of every candidate who can spare it, or a tenth of their texts."""
    queues, total = [], 0
    for own in texts:
        lengths = np.array([len(text.text) for text in own])
        can_go = np.flatnonzero(np.minimum(lengths, lengths.sum() - lengths) >= SHORTEST_PASSAGE)
        order = np.random.default_rng(int(lengths.sum())).permutation(can_go).tolist()
        size = min(-(-len(order) // _MOST_ROUNDS), -(-_ENOUGH_TEXTS // (_MOST_ROUNDS * len(texts)))) or 1
        queues.append([order[start : start + size] for start in range(0, len(order), size)])
        total += int(lengths.sum())
    tried = 0
    for number in range(min(_MOST_ROUNDS, _MOST_CHARACTERS // total + 1, max(map(len, queues)))):
        if tried < _ENOUGH_TEXTS:
            chosen = [
                (author, n)
                for author, queue in enumerate(queues)
                if number < len(queue)
                for n in queue[number]
            ]
            tried += len(chosen)
            yield chosen
