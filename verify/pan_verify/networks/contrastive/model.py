"""Scores pairs as `best` and `fast` do: each text is embedded, and a small head weighs the pair."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import assign, names_in
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.kinds import Kinds
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_reference
from pan_common.runtime.choice import Runtime
from pan_common.runtime.loading import load_forward
from pan_verify.networks.calibration import KINDS
from pan_verify.networks.contrastive import gating
from pan_verify.networks.contrastive.collections.model import Collections
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.features import Features, Measured, pair_features, reference_features
from pan_verify.networks.evidence import MOST_IN_USE, Basis, Evidence, Question
from pan_verify.results import Habit

if TYPE_CHECKING:
    import keras

Texts = tuple[str, ...]


class ContrastiveModel:
    shortest_text = SHORTEST_PASSAGE
    takes_reference = True

    def __init__(self, recipe: ContrastiveRecipe, model: ModelFolder, runtime: Runtime) -> None:
        self._weights = weights = model.weights
        self._languages = languages_of(weights)
        self.collections = Collections(weights, self._languages)
        self._kind_names = names_in(weights[KINDS])
        # A run's many pairs share one reference, less at times a copy.
        self._reference_text = lru_cache(2 * MOST_IN_USE)(self._measure_one)
        self._own_ngrams = lru_cache(2)(_own_ngrams)

        def build() -> "keras.Model":
            from pan_verify.networks.contrastive.network import build_head

            return assign(build_head(weights, len(self._kind_names), recipe.head.width), weights)

        self._head = cache(partial(load_forward, model.fingerprint, build, runtime))

    def load_head(self) -> None:
        """The first pair would. Collections do without it, and its first export takes many seconds."""
        self._head()

    def weigh(self, questions: Sequence[Question]) -> list[Evidence]:
        groups = defaultdict(list)
        for question in dict.fromkeys(questions):
            groups[question.language, question.reference].append(question)
        found: dict[Question, Evidence] = {}
        for (language, reference), group in groups.items():
            found |= dict(zip(group, self._weigh_alike(group, language, reference), strict=True))
        return [found[question] for question in questions]

    def habits(self, question: Question, top: int) -> list[Habit]:
        """A similarity is a sum over habits; these are its largest terms that cannot be a topic's."""
        texts = question.first, question.second
        basis, reference = self.weigh([question])[0].basis, None
        if basis is Basis.REFERENCE_NGRAMS:
            space, reference = self._own_ngrams(question.reference)
        else:
            space = self._languages[question.language].space
        if basis is Basis.REFERENCE:
            reference = self._reference(question.language, question.reference)
        vectors = space.embed([space.passages(text) for text in texts]).vectors
        terms = (vectors - (reference.styles.vectors.mean(0) if reference else 0)).prod(0).mean(0)
        vocabulary = space.vocabulary
        names = vocabulary.topic_free(texts[0]) | vocabulary.topic_free(texts[1])
        rates = [1000 * np.bincount(vocabulary.uses(t), minlength=len(vocabulary)) / len(t) for t in texts]
        return [
            Habit(*names[column], float(terms[column]), (float(rates[0][column]), float(rates[1][column])))
            for column in sorted(names, key=lambda column: -abs(terms[column]))[:top]
        ]

    def _weigh_alike(self, questions: Sequence[Question], language: str, reference: Texts) -> list[Evidence]:
        if language not in self._languages:
            return self._by_own_ngrams(questions, reference)
        space, kinds = self._languages[language].space, self._languages[language].kinds
        pairs = _features(
            questions, space, kinds, self._reference(language, reference) if reference else None
        )
        experts = self._experts(pairs)
        alone, familiar = gating.without_reference(pairs, experts), gating.is_familiar(pairs)
        unlike = beyond = np.zeros(len(questions), bool)
        if reference:
            unlike, beyond = gating.is_reference_unlike(pairs), gating.is_beyond_the_embedding(pairs)
        found = []
        for row, question in enumerate(questions):
            kind = self._kind_names[pairs["kind"][row]]
            if not reference or unlike[row]:
                basis = Basis.FAMILIAR_KIND if familiar[row] else Basis.UNFAMILIAR_KIND
                found.append(Evidence(float(alone[row]), basis, kind, bool(unlike[row])))
            elif beyond[row]:
                found += self._by_own_ngrams([question], reference)
            else:
                found.append(Evidence(float(experts[row, Basis.REFERENCE]), Basis.REFERENCE, kind))
        return found

    def _by_own_ngrams(self, questions: Sequence[Question], reference: Texts) -> list[Evidence]:
        space, measured = self._own_ngrams(reference)
        log_odds = self._experts(_features(questions, space, None, measured))[:, Basis.REFERENCE_NGRAMS]
        return [Evidence(value, Basis.REFERENCE_NGRAMS) for value in log_odds.tolist()]

    def _experts(self, pairs: Features) -> np.ndarray:
        return self._head()(gating.head_inputs(pairs, self._weights, len(self._kind_names)))

    def _reference(self, language: str, texts: Texts) -> Measured:
        return Measured.joined([self._reference_text(language, text) for text in texts])

    def _measure_one(self, language: str, text: str) -> Measured:
        embedding = self._languages[language]
        return Measured.of([embedding.space.passages(text)], embedding.space, embedding.kinds)


def _own_ngrams(reference: Texts) -> tuple[Space, Measured]:
    space = space_of_reference(reference)
    return space, Measured.of([space.passages(text) for text in reference], space, None)


def _features(
    questions: Sequence[Question], space: Space, kinds: Kinds | None, reference: Measured | None
) -> Features:
    rows: dict[str, int] = {}
    pairs = np.array([[rows.setdefault(text, len(rows)) for text in (q.first, q.second)] for q in questions])
    texts = Measured.of([space.passages(text) for text in rows], space, kinds)
    features = pair_features(texts, pairs, space, kinds)
    return features | (reference_features(texts, pairs, space, reference) if reference else {})
