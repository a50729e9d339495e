"""Scores pairs as `best` and `fast` do: each text is embedded, and the scorer weighs the pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pan_common.artifacts.model_folder import SCORING, ModelFolder
from pan_common.artifacts.weights import names_in, under
from pan_common.embedding.embedding import kinds_in, languages_of
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.embedding.space import Space
from pan_common.embedding.sums import Sums
from pan_common.embedding.tally import Counted
from pan_common.embedding.vectors import Embedded
from pan_common.runtime.choice import Runtime
from pan_common.scoring import statistics
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Basis, Scorer, Tests
from pan_common.text.memo import Memo
from pan_verify.networks.calibration import KINDS
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.evidence import MOST_IN_USE, WRITERS, Evidence, Question
from pan_verify.results import Habit

Texts = tuple[str, ...]

_REMEMBERED = 256  # texts, of 120 kB with `best`
_UNLIKE_FROM = 4.5  # a mean squared deviation; pairs of the reference's own kind have about 1


class ContrastiveModel:
    shortest_text = SHORTEST_PASSAGE
    takes_reference = True

    def __init__(self, recipe: ContrastiveRecipe, model: ModelFolder, runtime: Runtime) -> None:
        self._languages, self._scorer = languages_of(model.weights), Scorer(under(SCORING, model.weights))
        self._kind_names = names_in(model.weights[KINDS])
        writers = dict(zip(self._languages, map(int, model.weights.get(WRITERS, ())), strict=False))
        self.collections = Collections(self._languages, self._scorer, self._kind_names, writers)
        # A run's many pairs share one reference, less at times a copy.
        self._reference_text = lru_cache(2 * MOST_IN_USE)(self._embed_one)
        self._own_ngrams = lru_cache(2)(self._fit_own_ngrams)
        # Counts and not vectors, whose last digits depend on their batch: a resumed run would differ.
        self._passages = Memo[Counted](_REMEMBERED)

    def use_words_only(self) -> None:
        """Before any text is weighed."""
        self.collections = self.collections.on_words_only()
        self._languages, self._scorer = dict(self.collections.languages), self.collections.scorer

    def weigh(self, questions: Sequence[Question]) -> list[Evidence]:
        groups = defaultdict(list)
        for question in dict.fromkeys(questions):
            groups[question.language, question.reference].append(question)
        found: dict[Question, Evidence] = {}
        for (language, reference), group in groups.items():
            found |= dict(zip(group, self._weigh_alike(group, language, reference), strict=True))
        return [found[question] for question in questions]

    def habits(self, question: Question, top: int) -> list[Habit]:
        """A cosine is a sum over habits; these are its largest terms that cannot be a topic's."""
        texts, centre = (question.first, question.second), 0
        space = self._space(question.language, question.reference)
        if self.weigh([question])[0].basis >= Basis.COHORT:
            centre = self._reference(question.language, question.reference).vectors.mean(0)
        vocabulary = space.vocabulary
        tallies = vocabulary.tallies(texts)
        terms = (Embedded.of(tallies, space).vectors - centre).prod(0).reshape(-1, len(vocabulary)).sum(0)
        names = vocabulary.topic_free(texts[0]) | vocabulary.topic_free(texts[1])
        first, second = (tally.rates(len(vocabulary)).tolist() for tally in tallies)
        return [
            Habit(*names[column], float(terms[column]), (first[column], second[column]))
            for column in sorted(filter(terms.item, names), key=lambda column: -abs(terms[column]))[:top]
        ]

    def _weigh_alike(self, questions: Sequence[Question], language: str, reference: Texts) -> list[Evidence]:
        rows: dict[str, int] = {}
        sides = np.array([[rows.setdefault(t, len(rows)) for t in (q.first, q.second)] for q in questions]).T
        space, embedding = self._space(language, reference), self._languages.get(language)
        tallies = self._counted(list(rows), language) if embedding else space.vocabulary.tallies(rows)
        texts = Sums.of(tallies, space)
        cosines, measures = texts.cosines_of_pairs(*sides), texts.measures[sides]
        if reference:
            others = self._reference(language, reference)
            cohort = Cohort.of(others, self._scorer, kinds_in(embedding))
            with_others = texts.vectors() @ others.vectors.T
            in_cohort = self._evidence(cohort.as_reference(cosines, measures, with_others[sides]))
        if not embedding:
            return in_cohort

        likeness = embedding.likeness(tallies)[sides]
        pairs = statistics.of_pairs(cosines, *measures) | statistics.among_kinds(
            likeness[0], likeness[1], embedding.kinds.corpora
        )
        theirs, found = np.array([self._reference_text(language, text)[1] for text in reference]), []
        for row, alone in enumerate(self._evidence(self._scorer.alone(pairs))):
            is_unlike = bool(reference) and _is_unlike(likeness[:, row].mean(0), theirs)
            found.append(
                replace(
                    in_cohort[row] if reference and not is_unlike else alone,
                    kind=None if self.collections.words_only else self._kind_names[pairs["kind"][row]],
                    familiar=alone.basis is Basis.FAMILIAR_KIND,
                    reference_unlike=is_unlike,
                )
            )
        return found

    def _counted(self, texts: Sequence[str], language: str) -> list[Counted]:
        """A text's language follows from the text, and so then do its counts."""
        vocabulary = self._languages[language].space.vocabulary

        def counted(new: Sequence[str]) -> Iterator[Counted]:
            for tally in vocabulary.tallies(new):
                yield tally.halved(len(vocabulary)) if tally.length <= LONGEST_PASSAGE else tally

        short = [text for text in texts if len(text) <= LONGEST_PASSAGE]
        found = dict(zip(short, self._passages.of_each(short, counted), strict=True))
        return [found.get(text) or vocabulary.tally(text) for text in texts]

    def _evidence(self, tests: Tests) -> list[Evidence]:
        columns = self._scorer.log_ratios(tests), tests.cosine, tests.disagree, tests.basis
        return [
            Evidence(log_ratio, cosine, disagree, Basis(basis), familiar=False)
            for log_ratio, cosine, disagree, basis in zip(*(own.tolist() for own in columns), strict=True)
        ]

    def _space(self, language: str, reference: Texts) -> Space:
        embedding = self._languages.get(language)
        return embedding.space if embedding else self._own_ngrams(reference)[0]

    def _reference(self, language: str, texts: Texts) -> Embedded:
        if language not in self._languages:
            return self._own_ngrams(texts)[1]
        return Embedded.joined([self._reference_text(language, text)[0] for text in texts])

    def _embed_one(self, language: str, text: str) -> tuple[Embedded, np.ndarray]:
        embedding = self._languages[language]
        tallies = [embedding.space.vocabulary.tally(text)]
        return Embedded.of(tallies, embedding.space), embedding.likeness(tallies)[0]

    def _fit_own_ngrams(self, reference: Texts) -> tuple[Space, Embedded]:
        space = self.collections.own_space(reference)
        return space, Embedded.of(space.vocabulary.tallies(reference), space)


def _is_unlike(pair: np.ndarray, reference: np.ndarray) -> bool:
    """By their likeness to the known kinds. Half of a kind's own variance steadies a small reference's."""
    signs = reference[..., 1:]
    return bool(np.mean((pair[..., 1:] - signs.mean(0)) ** 2 / (signs.var(0) + 0.5)) > _UNLIKE_FROM)
