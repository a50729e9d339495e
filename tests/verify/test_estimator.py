import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict, cross_validate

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


def test_a_fitted_estimator_survives_pickle_and_deepcopy(fitted):
    for twin in (pickle.loads(pickle.dumps(fitted)), copy.deepcopy(fitted)):
        assert twin.predict_proba(PAIRS).tolist() == fitted.predict_proba(PAIRS).tolist()


def test_estimators_come_back_fitted_from_two_processes(fitted):
    frame = pd.DataFrame(PAIRS)
    here, there = (cross_validate(fitted, frame, SAME, cv=2, n_jobs=n, return_estimator=True) for n in (1, 2))
    for ours, theirs in zip(here["estimator"], there["estimator"], strict=True):
        assert theirs.predict_proba(frame) == pytest.approx(ours.predict_proba(frame), abs=1e-4)


def test_a_dict_of_columns_is_a_type_error(fitted):
    with pytest.raises(TypeError, match="not dict"):
        fitted.predict(pd.DataFrame(PAIRS).to_dict("list"))
