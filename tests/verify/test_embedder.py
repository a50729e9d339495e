import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from pan_verify import UsageError
from pan_verify.estimator import StyleEmbedder
from writers import by, strangers


@pytest.mark.parametrize("language", ["en", "de", "el"])
def test_a_pipeline_learns_writers_in_a_language_learnt_or_not(language):
    chance, authors = random.Random(0), [0, 1, 2, 3] * 4
    texts = [by(author, chance, language=language) for author in authors]
    assert (
        cross_val_score(make_pipeline(StyleEmbedder("fast"), LinearSVC()), texts, authors, cv=2).mean() > 0.9
    )


def test_vectors_have_length_one_and_do_not_depend_on_their_company():
    texts = [*strangers(2), "", "Brief.", " ".join(strangers(12))]
    embedder = StyleEmbedder("fast").fit(texts)
    vectors = embedder.transform(iter(texts))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 0, 1, 1], abs=1e-4)
    assert pickle.loads(pickle.dumps(embedder)).transform(texts[3:]) == pytest.approx(vectors[3:], abs=1e-5)
    assert (embedder.language_, len(embedder.get_feature_names_out())) == ("en", vectors.shape[1])
    with pytest.raises(NotFittedError):
        clone(embedder).transform(texts)


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_a_data_frames_column_is_taken_either_way(column):
    frame = pd.DataFrame({"text": strangers(3)})
    found = make_column_transformer((StyleEmbedder("fast"), column)).fit_transform(frame)
    assert found == pytest.approx(StyleEmbedder("fast").fit_transform(strangers(3)))


def test_one_string_and_a_model_without_an_embedding_are_refused():
    with pytest.raises(TypeError, match="list or one column"):
        StyleEmbedder("fast").fit("one text")
    with pytest.raises(UsageError, match="no style embedding"):
        StyleEmbedder("peng21").fit(strangers(2))
