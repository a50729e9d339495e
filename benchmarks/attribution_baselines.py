"""The usual methods of attribution: python -m benchmarks.attribution_baselines delta|svm TEXTS CANDIDATES"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

_WORDS, _COSINE_WORDS = 300, 500
_PIECE = 3000  # characters


def delta(known: Mapping[str, Sequence[str]], questioned: Sequence[str]) -> list[str]:
    """Burrows's Delta on the commonest words."""
    return _nearest(known, questioned, CountVectorizer(token_pattern=r"\w+"), _WORDS, "cityblock")


def cosine_delta(known: Mapping[str, Sequence[str]], questioned: Sequence[str]) -> list[str]:
    """Smith and Aldridge's, on our words, so that scripts without spaces have some."""
    from pan_common.text.ngrams import tokens_of

    counter = CountVectorizer(analyzer=lambda text: [w for w in tokens_of(text.lower()) if w[0].isalpha()])
    return _nearest(known, questioned, counter, _COSINE_WORDS, "cosine")


def _nearest(
    known: Mapping[str, Sequence[str]],
    questioned: Sequence[str],
    counter: CountVectorizer,
    words: int,
    metric: str,
) -> list[str]:
    from scipy.spatial.distance import cdist

    profiles = counter.fit_transform("\n".join(own) for own in known.values())
    commonest = np.argsort(-np.ravel(profiles.sum(0)), kind="stable")[:words]
    ours, theirs = (
        counts[:, commonest].toarray() / np.asarray(counts.sum(1)).clip(1)
        for counts in (profiles, counter.transform(questioned))
    )
    mean, spread, authors = ours.mean(0), ours.std(0) + 1e-9, list(known)
    return [authors[n] for n in cdist((theirs - mean) / spread, (ours - mean) / spread, metric).argmin(1)]


def svm(known: Mapping[str, Sequence[str]], questioned: Sequence[str]) -> list[str]:
    """Linear, on the scaled rates of character 3-grams, as PAN's baseline is. It learns from pieces of like
    length, since many known texts are too short to learn from alone."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MaxAbsScaler, Normalizer
    from sklearn.svm import LinearSVC

    pieces, authors = [], []
    for author, own in known.items():
        text = "\n".join(own)
        count = max(round(len(text) / _PIECE), 1)
        pieces += [text[len(text) * n // count : len(text) * (n + 1) // count] for n in range(count)]
        authors += [author] * count
    counter = CountVectorizer(
        analyzer="char", ngram_range=(3, 3), lowercase=False, min_df=min(3, len(pieces))
    )
    classifier = LinearSVC(class_weight="balanced", random_state=0)
    pipeline = make_pipeline(counter, Normalizer("l1"), MaxAbsScaler(), classifier)
    return pipeline.fit(pieces, authors).predict(questioned).tolist()


BASELINES = {"delta": delta, "svm": svm}


def _texts_in(folder: Path) -> dict[str, str]:
    return {file.name: file.read_text(encoding="utf-8") for file in sorted(folder.iterdir())}


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in BASELINES:
        sys.exit(__doc__)
    texts = _texts_in(Path(sys.argv[2]))
    candidates = {own.name: list(_texts_in(own).values()) for own in sorted(Path(sys.argv[3]).iterdir())}
    for name, choice in zip(texts, BASELINES[sys.argv[1]](candidates, list(texts.values())), strict=True):
        print(name, choice)
