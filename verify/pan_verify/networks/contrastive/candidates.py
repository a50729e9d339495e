"""Weighs texts against candidates in one language."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from pan_common.embedding.embedding import LanguageEmbedding, kinds_in
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import EXCERPT_LENGTH
from pan_common.embedding.sums import Sums
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import MOST_EVENED, in_batches, passage_of_writers
from pan_common.io.forks import in_forks
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Scorer
from pan_verify.collection_results import Contrast
from pan_verify.networks.contrastive.contrasts import Asked, Contrasts

_ABSENT_SHARE = 10  # one candidate in so many is taken away at a time

OwnSpace = Callable[[Sequence[str]], Space]


class Candidates:
    """Two or more, each with clean texts, which are joined since a longer passage has surer rates.
    With no embedding, `own_space` is fitted to those texts."""

    def __init__(
        self,
        known: Sequence[Sequence[str]],
        embedding: LanguageEmbedding | None,
        scorer: Scorer,
        own_space: OwnSpace,
        tallies: Sequence[Sequence[Tally]] = (),
    ) -> None:
        self._known, self._embedding, self._own_space = known, embedding, own_space
        space = self._space = embedding.space if embedding else own_space([" ".join(own) for own in known])
        if not tallies:
            counted = iter(space.vocabulary.tallies(chain(*known)))
            tallies = [list(islice(counted, len(own))) for own in known]
        self._tallies = tallies
        joined = list(map(Tally.joined, self._tallies))
        profiles = self._profiles = Sums.of(joined, space, passage_of_writers(joined))
        self._cohort = Cohort(scorer, kinds_in(embedding), profiles.cosines(profiles), profiles.measures)
        self._levels = 0 if embedding else self._levels_of_excerpts(joined)
        self._contrasts = Contrasts(known, joined, profiles)

    def weigh(
        self, texts: Sequence[str], among: int, habits: int
    ) -> Iterator[tuple[np.ndarray, bool, list[Contrast]]]:
        """Each text's log likelihood ratios for the first `among` candidates, whether the two tests disagree
        on the likeliest, and the habits that set that one apart from the next."""

        def weighed(batch: Sequence[str]) -> list[tuple[np.ndarray, bool, list[Contrast]]]:
            asked, sums = self._asked(batch)
            table, doubted = self._cohort.as_lineup(self._cosines(sums), sums.measures, among)
            return list(zip(table, doubted.tolist(), map(contrasts, asked, table), strict=True))

        def contrasts(text: Asked, ratios: np.ndarray) -> list[Contrast]:
            if not habits or among < 2:
                return []
            first, second = np.argsort(-ratios, kind="stable")[:2].tolist()
            return self._contrasts.between(text, first, second, habits)

        return chain.from_iterable(in_forks(weighed, in_batches(texts)))

    def check(
        self, texts: Sequence[str], claimed: Sequence[int], habits: int = 0
    ) -> Iterator[tuple[np.ndarray, list[Contrast]]]:
        """Each text's log likelihood ratio for each candidate, were that one claimed for it, and the habits
        that speak for and against the one who is."""
        claims = iter(claimed)
        for asked, sums in map(self._asked, in_batches(texts)):
            table = self._cohort.as_claimants(self._cosines(sums), sums.measures)
            for text, ratios, claim in zip(asked, table, claims, strict=False):
                yield ratios, self._contrasts.against_the_rest(text, claim, habits) if habits else []

    def left_out(
        self, chosen: Sequence[tuple[int, int]], among: int, absent: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """`chosen` are known texts, by candidate and place. Gives their log likelihood ratios when they are
        all left out, and if `absent`, again with each one's author taken away, whose own is then -inf."""
        rest = self._rebuilt_without(chosen)
        recount = rest._space.vocabulary.tally
        texts = [self._tallies[c][n] if self._embedding else recount(self._known[c][n]) for c, n in chosen]
        asked = Sums.of(texts, rest._space)
        cosines = rest._cosines(asked)
        present, _ = rest._cohort.as_lineup(cosines, asked.measures, among)
        without, turns = np.full_like(present, -np.inf), np.array([c for c, _ in chosen]) % _ABSENT_SHARE
        for turn in np.unique(turns) if absent and among > 1 else ():
            stay, rows = np.arange(len(self._known)) % _ABSENT_SHARE != turn, turns == turn
            without[np.ix_(rows, stay[:among])], _ = rest._cohort.only(stay).as_lineup(
                cosines[np.ix_(rows, stay)], asked.measures[rows], stay[:among].sum()
            )
        return present, without

    def weigh_without(self, candidate: int, place: int, texts: Sequence[str], among: int) -> np.ndarray:
        """The ratios of `weigh`, had that known text never been given: shape (texts, among)."""
        if not self._embedding or len(self._known) <= MOST_EVENED:
            rest = self._rebuilt_without([(candidate, place)])
            return np.array([ratios for ratios, _, _ in rest.weigh(texts, among, 0)])
        # Only that candidate's vector changes.
        others = [tally for number, tally in enumerate(self._tallies[candidate]) if number != place]
        found = Sums.of([Tally.joined(others), *self._space.vocabulary.tallies(texts)], self._space)
        cosines = found.cosines(self._profiles)
        cosines[:, candidate] = found.cosines(found[:1])[:, 0]
        cohort = self._cohort.with_member(candidate, cosines[0], found.measures[0])
        return cohort.as_lineup(cosines[1:], found.measures[1:], among)[0]

    def _rebuilt_without(self, chosen: Sequence[tuple[int, int]]) -> "Candidates":
        gone = set(chosen)
        kept = [[n for n in range(len(own)) if (c, n) not in gone] for c, own in enumerate(self._known)]
        known = [[own[n] for n in places] for own, places in zip(self._known, kept, strict=True)]
        tallies = [[own[n] for n in places] for own, places in zip(self._tallies, kept, strict=True)]
        counted = tallies if self._embedding else ()
        return Candidates(known, self._embedding, self._cohort.scorer, self._own_space, counted)

    def _asked(self, texts: Sequence[str]) -> tuple[list[Asked], Sums]:
        tallies = self._space.vocabulary.tallies(texts)
        sums = Sums.of(tallies, self._space)
        return list(map(Asked, texts, tallies, (sums[n : n + 1] for n in range(len(texts))))), sums

    def _cosines(self, texts: Sums) -> np.ndarray:
        return texts.cosines(self._profiles) - self._levels

    def _levels_of_excerpts(self, joined: Sequence[Tally]) -> np.ndarray:
        """Their own n-grams leave some candidates nearer to any short text. The others' excerpts show by
        how much (Z-norm)."""
        excerpts = [text.between(0, min(text.length, EXCERPT_LENGTH)) for text in joined]
        cosines = Sums.of(excerpts, self._space).cosines(self._profiles)
        levels = (cosines.sum(0) - cosines.diagonal()) / (len(joined) - 1)
        return levels - levels.mean()
