"""Weighs texts against candidates in one language."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from pan_common.embedding.space import Space
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import Vectors, in_batches
from pan_verify.collection_results import Contrast
from pan_verify.networks.contrastive.collections.lineup import Lineup
from pan_verify.networks.contrastive.collections.profiles import Cosines, Profiles
from pan_verify.networks.contrastive.collections.scoring import Head
from pan_verify.networks.contrastive.collections.spaces import own_space

_PAIRS_AT_ONCE = 10_000
_FEWEST_USES = 3  # of a habit that is shown; one or two are an accident
_ABSENT_SHARE = 10  # one candidate in so many is taken away at a time
_NAMED_FROM = 30_000  # characters of a candidate's, in which their habits' wordings are looked for


class Candidates:
    """Two or more, each with clean texts. With no embedding, a space is fitted to those texts."""

    def __init__(
        self,
        known: Sequence[Sequence[str]],
        embedding: Space | None,
        head: Head,
        tallies: Sequence[Sequence[Tally]] = (),
    ) -> None:
        self._known, self._embedding, self._head = known, embedding, head
        self._space = space = embedding or own_space([" ".join(own) for own in known])
        self._tallies = tallies or [list(map(space.vocabulary.tally, own)) for own in known]
        self._profiles = Profiles.of([Tally.joined(own) for own in self._tallies], space)
        self._own = self._profiles.cosines(self._profiles.pieces)
        self._lineup = Lineup(self._own, self._profiles.amounts)
        self._wordings: dict[int, dict[int, tuple[str, str]]] = {}

    def weigh(
        self, texts: Sequence[str], among: int, habits: int
    ) -> Iterator[tuple[np.ndarray, list[Contrast]]]:
        """Each text's log likelihood ratios for the first `among` candidates, and the habits that set the
        likeliest of them apart from the next."""
        for batch in in_batches(texts):
            tallies = list(map(self._space.vocabulary.tally, batch))
            vectors, cosines, lengths = self._measure(tallies)
            for row, ratios in enumerate(self._log_ratios(self._lineup, cosines, lengths)[:, :among]):
                found = []
                if habits and among > 1:
                    pair = np.argsort(-ratios, kind="stable")[:2].tolist()
                    found = self._contrasts(batch[row], tallies[row], vectors.styles[:, row], pair, habits)
                yield ratios, found

    def left_out(self, chosen: Sequence[tuple[int, int]], absent: bool) -> tuple[np.ndarray, np.ndarray]:
        """`chosen` are known texts, by candidate and place. Gives their log likelihood ratios when they are
        all left out, and if `absent`, again with each one's author taken away, whose own is then -inf."""
        gone = set(chosen)
        kept = [[n for n in range(len(own)) if (c, n) not in gone] for c, own in enumerate(self._known)]
        known = [[own[n] for n in places] for own, places in zip(self._known, kept, strict=True)]
        tallies = [[own[n] for n in places] for own, places in zip(self._tallies, kept, strict=True)]
        rest = Candidates(known, self._embedding, self._head, tallies if self._embedding else ())
        recount = rest._space.vocabulary.tally
        texts = [self._tallies[c][n] if self._embedding else recount(self._known[c][n]) for c, n in chosen]
        _, cosines, lengths = rest._measure(texts)
        present = self._log_ratios(rest._lineup, cosines, lengths)
        without, amounts = np.full_like(present, -np.inf), rest._profiles.amounts
        turns = np.array([candidate for candidate, _ in chosen]) % _ABSENT_SHARE
        for turn in np.unique(turns) if absent else ():
            stay, rows = np.arange(len(known)) % _ABSENT_SHARE != turn, turns == turn
            lineup = Lineup(rest._own.among(stay[amounts.owners], stay, amounts), amounts[stay])
            without[np.ix_(rows, stay)] = self._log_ratios(
                lineup, cosines.among(rows, stay, amounts), lengths[rows]
            )
        return present, without

    def _measure(self, texts: Sequence[Tally]) -> tuple[Vectors, Cosines, np.ndarray]:
        passages = [text.passages() for text in texts]
        vectors = Vectors.of_texts(passages, self._space)
        return vectors, self._profiles.cosines(vectors), np.array([own[0].length for own in passages])

    def _log_ratios(self, lineup: Lineup, cosines: Cosines, lengths: np.ndarray) -> np.ndarray:
        step = _PAIRS_AT_ONCE // len(self._known) + 1
        blocks = (slice(start, start + step) for start in range(0, len(lengths), step))
        return np.concatenate(
            [self._head.log_ratios(lineup.measures(cosines[rows], lengths[rows])) for rows in blocks]
        )

    def _contrasts(
        self, text: str, tally: Tally, vector: np.ndarray, pair: list[int], top: int
    ) -> list[Contrast]:
        """The difference of two cosines is a sum over habits; these are its largest terms that cannot be a
        topic's. Candidates' lengths are made equal, or the shorter one would lack every habit."""
        first, second = (
            own / np.linalg.norm(own) for own in self._profiles.wholes.styles[:, pair].transpose(1, 0, 2)
        )
        terms = ((vector / np.linalg.norm(vector) - (first + second) / 2) * (first - second)).sum(0)
        vocabulary = self._space.vocabulary
        for candidate in set(pair).difference(self._wordings):
            self._wordings[candidate] = vocabulary.topic_free(" ".join(self._known[candidate])[:_NAMED_FROM])
        names = vocabulary.topic_free(text) | self._wordings[pair[0]] | self._wordings[pair[1]]
        columns = np.array(list(names), int)
        tallies = tally, *(self._joined[n] for n in pair)
        rates = np.array([own.rates(len(vocabulary))[columns] for own in tallies])
        is_habit = np.rint([own.length / 1000 for own in tallies] @ rates) >= _FEWEST_USES
        # The reader sees rates, so a habit is shown only if they bear its weight out.
        gaps = np.abs(np.sqrt(rates[1:]) - np.sqrt(rates[0]))
        shown = np.flatnonzero(is_habit & (np.sign(gaps[1] - gaps[0]) == np.sign(terms[columns])))
        shown = shown[np.argsort(-np.abs(terms[columns[shown]]), kind="stable")[:top]]
        return [
            Contrast(*names[columns[n]], float(terms[columns[n]]), tuple(rates[:, n].tolist())) for n in shown
        ]

    @cached_property
    def _joined(self) -> Mapping[int, Tally]:
        return dict(enumerate(map(Tally.joined, self._tallies)))
