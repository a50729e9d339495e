"""Fits the scoring of --words-only: python -m tools.words_only TRAINING.jsonl..."""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from pan_common import scoring
from pan_common.artifacts.model_folder import SCORING, ModelFolder
from pan_common.embedding.authors import Author
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.words_only import WordsOnlyEmbedding
from pan_common.io.author_texts import read_author_texts
from pan_common.scoring.bounds import elub
from pan_common.scoring.fitting import even_weights, fit_regression
from pan_common.scoring.regressions import COHORT, COSINE, DISTANCE
from pan_common.scoring.scorer import BOUNDS, MODERATE, Basis
from pan_common.scoring.statistics import Statistics
from pan_common.scoring.trials import trials
from pan_common.scoring.words_only import WEIGHTS, WordsOnlyScorer
from pan_common.text.language import language_of
from pan_common.training.features import concatenated
from pan_verify.data.cleaning import clean

_TRIALS = 12  # of each corpus


def trials_of(file: Path, number: int, model: ModelFolder) -> Statistics:
    works, venues = defaultdict[str, dict[str, str]](dict), defaultdict[str, Counter[str]](Counter)
    for text in read_author_texts(file):
        works[text.author][text.work] = f"{works[text.author].get(text.work, '')} {clean(text.text)}".strip()
        venues[text.author][text.venue] += 1
    authors = [
        Author(name, venues[name].most_common(1)[0][0], [*own.values()]) for name, own in works.items()
    ]
    whole = languages_of(model.weights)[language_of(" ".join(authors[0].works))]
    authors.sort(key=lambda author: author.venue)
    found = trials(
        authors, WordsOnlyEmbedding(whole.weights, whole.prefix), _TRIALS, np.random.default_rng(0)
    )
    return found | {"corpus": np.full(len(found["same"]), number), "unseen": np.zeros_like(found["same"])}


def fitted(pairs: Statistics, bounds: np.ndarray) -> dict[str, np.ndarray]:
    same, weights = pairs["same"], {BOUNDS: bounds.copy()}
    for regression in (replace(COSINE, scores_by_kind=0), DISTANCE, COHORT):
        weights |= fit_regression(regression, pairs, same, 1)
    scorer, even = WordsOnlyScorer(weights), even_weights(pairs, same)
    # Alone, no kind of text counts as familiar, and so the ratio is held as for an unfamiliar one.
    weights[BOUNDS][Basis.FAMILIAR_KIND] = elub(scorer.alone(pairs).guarded, same, even).clip(
        -MODERATE, MODERATE
    )
    weights[BOUNDS][Basis.COHORT] = elub(scorer.in_cohort(pairs, False, True).guarded, same, even)
    return weights


def main(files: list[Path], output: Path) -> None:
    model = ModelFolder.open("pan_verify", "best")
    pairs = concatenated([trials_of(file, number, model) for number, file in enumerate(files)])
    weights = fitted(pairs, model.weights[SCORING + BOUNDS])
    lines = (
        f'"{name}": {json.dumps(array.astype(float).round(5).tolist())}' for name, array in weights.items()
    )
    output.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(list(map(Path, sys.argv[1:])), Path(scoring.__file__).with_name(WEIGHTS))
