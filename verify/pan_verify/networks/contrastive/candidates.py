"""Weighs texts against candidates in one language."""

import math
from collections.abc import Iterator, Sequence
from statistics import median_low

import numpy as np

from pan_common.embedding.embedding import LanguageEmbedding, kinds_in
from pan_common.embedding.rates import unit_length
from pan_common.embedding.space_fitting import EXCERPT_LENGTH, space_of_collection
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import Embedded, in_batches
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Scorer
from pan_verify.collection_results import Contrast

_FEWEST_USES = 3  # of a habit that is shown; one or two are an accident
_ABSENT_SHARE = 10  # one candidate in so many is taken away at a time
_NAMED_FROM = 30_000  # characters of a candidate's, in which their habits' wordings are looked for


class Candidates:
    """Two or more, each with clean texts, which are joined since a longer passage has surer rates.
    With no embedding, a space is fitted to those texts."""

    def __init__(
        self,
        known: Sequence[Sequence[str]],
        embedding: LanguageEmbedding | None,
        scorer: Scorer,
        tallies: Sequence[Sequence[Tally]] = (),
    ) -> None:
        self._known, self._embedding = known, embedding
        space = embedding.space if embedding else space_of_collection([" ".join(own) for own in known])
        self._space = space
        self._tallies = tallies or [list(map(space.vocabulary.tally, own)) for own in known]
        joined = list(map(Tally.joined, self._tallies))
        # Two or three cannot show how much nearer to everything a longer passage is, so theirs are made even.
        about = median_low(text.length for text in joined) if len(joined) <= 3 else math.inf
        self._profiles = Embedded.of(joined, space, about)
        self._cohort = Cohort.of(self._profiles, scorer, kinds_in(embedding))
        self._levels = 0 if embedding else self._levels_of_excerpts(joined)
        self._shown: dict[int, tuple[dict[int, tuple[str, str]], Tally]] = {}

    def weigh(
        self, texts: Sequence[str], among: int, habits: int
    ) -> Iterator[tuple[np.ndarray, bool, list[Contrast]]]:
        """Each text's log likelihood ratios for the first `among` candidates, whether the two tests disagree
        on the likeliest, and the habits that set that one apart from the next."""
        for batch in in_batches(texts):
            tallies = list(map(self._space.vocabulary.tally, batch))
            asked = Embedded.of(tallies, self._space)
            table, doubted = self._cohort.as_lineup(self._cosines(asked), asked.measures, among)
            for row, ratios in enumerate(table):
                found = []
                if habits and among > 1:
                    pair = np.argsort(-ratios, kind="stable")[:2].tolist()
                    found = self._contrasts(batch[row], tallies[row], asked.vectors[row], pair, habits)
                yield ratios, bool(doubted[row]), found

    def left_out(
        self, chosen: Sequence[tuple[int, int]], among: int, absent: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """`chosen` are known texts, by candidate and place. Gives their log likelihood ratios when they are
        all left out, and if `absent`, again with each one's author taken away, whose own is then -inf."""
        gone = set(chosen)
        kept = [[n for n in range(len(own)) if (c, n) not in gone] for c, own in enumerate(self._known)]
        known = [[own[n] for n in places] for own, places in zip(self._known, kept, strict=True)]
        tallies = [[own[n] for n in places] for own, places in zip(self._tallies, kept, strict=True)]
        rest = Candidates(known, self._embedding, self._cohort.scorer, tallies if self._embedding else ())
        recount = rest._space.vocabulary.tally
        texts = [self._tallies[c][n] if self._embedding else recount(self._known[c][n]) for c, n in chosen]
        asked = Embedded.of(texts, rest._space)
        cosines = rest._cosines(asked)
        present, _ = rest._cohort.as_lineup(cosines, asked.measures, among)
        without, turns = np.full_like(present, -np.inf), np.array([c for c, _ in chosen]) % _ABSENT_SHARE
        for turn in np.unique(turns) if absent and among > 1 else ():
            stay, rows = np.arange(len(known)) % _ABSENT_SHARE != turn, turns == turn
            without[np.ix_(rows, stay[:among])], _ = rest._cohort.only(stay).as_lineup(
                cosines[np.ix_(rows, stay)], asked.measures[rows], stay[:among].sum()
            )
        return present, without

    def _cosines(self, texts: Embedded) -> np.ndarray:
        return texts.cosines(self._profiles) - self._levels

    def _levels_of_excerpts(self, joined: Sequence[Tally]) -> np.ndarray:
        """Their own n-grams leave some candidates nearer to any short text. The others' excerpts show by
        how much (Z-norm)."""
        excerpts = [text.between(0, min(text.length, EXCERPT_LENGTH)) for text in joined]
        cosines = Embedded.of(excerpts, self._space).cosines(self._profiles)
        levels = (cosines.sum(0) - cosines.diagonal()) / (len(joined) - 1)
        return levels - levels.mean()

    def _contrasts(
        self, text: str, tally: Tally, vector: np.ndarray, pair: list[int], top: int
    ) -> list[Contrast]:
        """The difference of two cosines is a sum over habits; these are its largest terms that cannot be a
        topic's. Candidates' lengths are made equal, or the shorter one would lack every habit."""
        vocabulary = self._space.vocabulary
        asked, first, second = unit_length(np.stack([vector, *self._profiles.vectors[pair]]))
        terms = ((asked - (first + second) / 2) * (first - second)).reshape(-1, len(vocabulary)).sum(0)
        for candidate in set(pair).difference(self._shown):
            wordings = vocabulary.topic_free(" ".join(self._known[candidate])[:_NAMED_FROM])
            self._shown[candidate] = wordings, Tally.joined(self._tallies[candidate])
        names = vocabulary.topic_free(text) | self._shown[pair[0]][0] | self._shown[pair[1]][0]
        columns = np.array(list(names), int)
        tallies = tally, *(self._shown[n][1] for n in pair)
        rates = np.array([own.rates(len(vocabulary))[columns] for own in tallies])
        is_habit = np.rint([own.length / 1000 for own in tallies] @ rates) >= _FEWEST_USES
        # The reader sees rates, so a habit is shown only if they bear its weight out.
        gaps = np.abs(np.sqrt(rates[1:]) - np.sqrt(rates[0]))
        shown = np.flatnonzero(is_habit & (np.sign(gaps[1] - gaps[0]) == np.sign(terms[columns])))
        shown = shown[np.argsort(-np.abs(terms[columns[shown]]), kind="stable")[:top]]
        return [
            Contrast(*names[columns[n]], float(terms[columns[n]]), tuple(rates[:, n].tolist())) for n in shown
        ]
