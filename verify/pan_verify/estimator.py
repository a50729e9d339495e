"""Verification as a scikit-learn classifier."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from pan_verify.results import NO_ANSWER
from pan_verify.verifier import Verifier

__all__ = ["VerifierClassifier"]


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
        return logit(probabilities), np.array(
            [verdict.probability != NO_ANSWER for verdict in verdicts], dtype=bool
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags
