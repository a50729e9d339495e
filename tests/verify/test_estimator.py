import json

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict

from essays import EXAMPLES
from pan_verify.estimator import VerifierClassifier


def column(name, key):
    lines = (EXAMPLES.parent / "verify" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line)[key] for line in lines]


PAIRS, SAME = column("pairs.jsonl", "pair"), column("truth.jsonl", "same")


@pytest.fixture(scope="module")
def fitted():
    return VerifierClassifier("fast").fit(PAIRS, SAME)


def test_clone_keeps_the_settings_and_forgets_the_fit(fitted):
    fresh = clone(fitted)
    assert fresh.get_params() == {"model": "fast", "runtime": "auto"}
    with pytest.raises(NotFittedError):
        fresh.predict(PAIRS)


def test_fit_learns_from_the_labels(fitted):
    flipped = clone(fitted).fit(PAIRS, [not same for same in SAME])
    assert fitted.score(PAIRS, SAME) > 0.5
    assert flipped.predict_proba(PAIRS) == pytest.approx(fitted.predict_proba(PAIRS)[:, ::-1], abs=1e-3)


def test_takes_arrays_iterators_and_any_two_labels(fitted):
    assert fitted.predict_proba(iter(PAIRS)) == pytest.approx(fitted.predict_proba(np.array(PAIRS)))
    labels = np.where(SAME, "one", "two")
    assert set(cross_val_predict(fitted, np.array(PAIRS), labels, cv=3)) == {"one", "two"}


def test_a_pair_too_short_to_judge_gets_even_odds(fitted):
    assert fitted.predict_proba([("Hello.", "Goodbye.")]).tolist() == [[0.5, 0.5]]


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="two classes"):
        VerifierClassifier("fast").fit(PAIRS, [True] * len(PAIRS))
