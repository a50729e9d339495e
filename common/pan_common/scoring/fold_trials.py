"""All the trials of a recipe."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pan_common.embedding.authors import Corpus
from pan_common.embedding.config import EmbeddingRecipe
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.examples import Examples
from pan_common.embedding.folds import Fold, plan_folds
from pan_common.io.progress import progress
from pan_common.scoring.statistics import Statistics
from pan_common.scoring.trials import trials
from pan_common.training.features import concatenated, kept_trials

Embeddings = Callable[[Fold | None], dict[str, np.ndarray]]


def all_trials(examples: Examples, embeddings: Embeddings, recipe: EmbeddingRecipe, work: Path) -> Statistics:
    """Of each fold, on what it lacks; of the whole embedding, on the unseen corpora; and of no embedding."""
    count = recipe.trials.per_corpus

    def of_corpus(corpus: Corpus, fold: Fold | None, weights: dict[str, np.ndarray]) -> Statistics:
        embedding = languages_of(weights).get(corpus.language)
        if weights and not embedding:
            return {}
        is_unseen = not fold or corpus.number in fold.left_out
        random = np.random.default_rng([recipe.seed, fold.number + 1 if fold else 0, corpus.number])
        # Every fold but one has trials of a corpus as a familiar kind.
        own_count = count * (recipe.trials.folds - 1) if is_unseen else count
        found = trials(fold.new_authors(corpus) if fold else corpus.authors, embedding, own_count, random)
        labels = {"corpus": corpus.number, "unseen": is_unseen}
        return found and found | {name: np.full(len(found["same"]), value) for name, value in labels.items()}

    def kept(name: str, corpora: Sequence[Corpus], fold: Fold | None, embedded: bool = True) -> Statistics:
        def compute() -> Statistics:
            weights = embeddings(fold) if embedded else {}
            shown = progress(corpora, len(corpora), f"trials, {name}", "corpora")
            return concatenated([of_corpus(corpus, fold, weights) for corpus in shown])

        return kept_trials(work / f"scored {name}.npz", compute)

    folds = plan_folds(examples.corpora, recipe.trials.folds)
    return concatenated(
        [
            *(kept(f"fold {fold.number + 1}", examples.corpora, fold) for fold in folds),
            kept("unseen", examples.unseen, None),
            kept("own n-grams", [*examples.corpora, *examples.unseen], None, embedded=False),
        ]
    )
