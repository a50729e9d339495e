"""Verification as a scikit-learn classifier, and the style embedding as a transformer."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.rates import SHORTEST_PASSAGE, unit_length
from pan_common.embedding.space import PARTS
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.embedding.vectors import Embedded, in_batches
from pan_common.io.arguments import items_of
from pan_common.io.errors import UsageError
from pan_common.text.language import language_name, language_of
from pan_verify.casework.arguments import checked
from pan_verify.data.cleaning import clean
from pan_verify.results import NO_ANSWER
from pan_verify.verifier import Verifier

__all__ = ["StyleEmbedder", "VerifierClassifier"]

_CALL = "Pass a list or one column of texts."


class VerifierClassifier(ClassifierMixin, BaseEstimator):
    """A trained model whose probabilities `fit` recalibrates on your own pairs; its weights stay as they are.

    X holds (known, questioned) pairs: a list, or an array or data frame of two columns. y has two classes,
    such as True for one author and False for two. A pair that is too short to judge gets 0.5.
    """

    def __init__(self, model: str | Path | None = None, runtime: str = "auto") -> None:
        self.model = model
        self.runtime = runtime

    def fit(self, X: Iterable[Any], y: Any) -> Self:
        labels = column_or_1d(y)
        self.verifier_ = Verifier.load(self.model, self.runtime)
        scores, judged = self._scores(X)
        check_consistent_length(scores, labels)
        classes = np.unique(labels)
        if len(classes) != 2 or len(np.unique(labels[judged])) != 2:
            raise ValueError(
                f"fit needs two classes, each with a pair long enough to judge; y has {classes.tolist()} "
                f"and {judged.sum()} of {len(labels)} pairs are long enough"
            )
        self.calibration_ = LogisticRegression().fit(scores[judged, None], labels[judged])
        self.classes_ = classes
        return self

    def decision_function(self, X: Iterable[Any]) -> np.ndarray:
        """The log odds of `classes_[1]`."""
        check_is_fitted(self, "calibration_")
        scores, judged = self._scores(X)
        return np.where(judged, self.calibration_.decision_function(scores[:, None]), 0.0)

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        second = expit(self.decision_function(X))
        return np.column_stack([1 - second, second])

    def predict(self, X: Iterable[Any]) -> np.ndarray:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def _scores(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        verdicts = self.verifier_.predict(np.asarray(X, dtype=object) if hasattr(X, "__array__") else X)
        probabilities = np.clip([verdict.probability for verdict in verdicts], 1e-9, 1 - 1e-9)
        judged = [verdict.judged or verdict.probability != NO_ANSWER for verdict in verdicts]
        return logit(probabilities), np.array(judged, dtype=bool)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags


class StyleEmbedder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turns texts into vectors of length 1, whose products are cosines in a model's style embedding.

    Each language has its own space, and `fit` chooses the one that most of its text is in. For a language
    that the model lacks, it makes one from those texts' n-grams. An empty text gets zeros.
    """

    def __init__(self, model: str | Path | None = None) -> None:
        self.model = model

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        folder, texts = ModelFolder.open("pan_verify", self.model), _clean_texts(X)
        if not (embeddings := languages_of(folder.weights)):
            raise UsageError(f"The model {folder.path.name} has no style embedding. best and fast have.")
        languages, characters = list(map(language_of, texts)), Counter[str]()
        for language, text in zip(languages, texts, strict=True):
            characters[language] += len(text)
        if not characters.total():
            raise ValueError("fit needs a text that is not empty")
        ((language, total),) = characters.most_common(1)
        if language not in embeddings and total < 2 * SHORTEST_PASSAGE:
            raise ValueError(
                f"The model lacks {language_name(language)}, and there is too little text to fit"
            )
        own = [text for text, code in zip(texts, languages, strict=True) if code == language]
        self.language_ = language
        self.space_ = embeddings[language].space if language in embeddings else space_of_collection(own)
        self._n_features_out = len(PARTS) * len(self.space_.vocabulary)
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self, "space_")
        texts = _clean_texts(X)
        found = np.zeros((len(texts), self._n_features_out), np.float32)
        rows = (row for row, text in zip(found, texts, strict=True) if text)
        for batch in in_batches([text for text in texts if text]):
            for vector in Embedded.of(self.space_.vocabulary.tallies(batch), self.space_).vectors:
                next(rows)[:] = unit_length(vector)
        return found

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _clean_texts(X: Any) -> list[str]:
    """A ColumnTransformer passes a table of one column."""
    is_column = getattr(X, "ndim", 1) == 2 and X.shape[1] == 1
    texts = items_of(np.asarray(X, dtype=object)[:, 0] if is_column else X, "Expected texts", _CALL)
    return [clean(checked(text, _CALL)) for text in texts]
