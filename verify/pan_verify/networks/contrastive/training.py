"""Trains `best` and `fast`: the embedding on everything, and the scorer on what some embedding lacks."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

from pan_common.artifacts.model_folder import SCORING
from pan_common.artifacts.weights import array_of_names, prefixed
from pan_common.embedding.authors import Corpus
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.folds import Fold, embedding_of, plan_folds
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.embedding.training import Languages
from pan_common.io.progress import progress
from pan_common.scoring.fitting import by_basis, fit_scorer
from pan_common.scoring.scorer import Basis, Scorer
from pan_common.scoring.statistics import Statistics
from pan_common.scoring.trials import trials
from pan_common.training.heads import concatenated, kept_trials
from pan_common.training.run import Trained, TrainingRun
from pan_verify.networks.calibration import HELD_OUT, KINDS, OTHER_KIND
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.examples import Examples
from pan_verify.networks.evidence import LANGUAGES, WRITERS

_MOST_STORED = 40_000  # held-out pairs of each basis

Embeddings = Callable[[Fold | None], dict[str, np.ndarray]]


def train(run: TrainingRun[ContrastiveRecipe], examples: Examples) -> Trained:
    recipe = run.recipe
    data = Languages(examples.corpora, recipe.embedding, recipe.seed, run.start)
    embeddings = partial(embedding_of, data, work=run.work)
    pairs = all_trials(examples, embeddings, recipe, run.work)
    embedding, scorer = embeddings(None), fit_scorer(pairs)
    languages = list(languages_of(embedding))
    names = {KINDS: array_of_names(examples.names), LANGUAGES: array_of_names(languages)}
    writers = Counter(corpus.language for corpus in examples.corpora for _ in corpus.authors)
    names[WRITERS] = np.array([writers[code] for code in languages], np.int32)
    facts = {
        "Kinds of text": ", ".join(dict.fromkeys(examples.names[: len(examples.corpora)])),
        "Languages": ", ".join(languages),
        "Authors": writers.total(),
        "One-author pairs in the trials": pairs["same"].sum(),
    }
    held_out = {HELD_OUT: _held_out(scorer, pairs, recipe.seed)}
    return Trained(embedding | prefixed(SCORING, scorer.weights) | names | held_out, facts)


def all_trials(
    examples: Examples, embeddings: Embeddings, recipe: ContrastiveRecipe, work: Path
) -> Statistics:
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


def _held_out(scorer: Scorer, trials: Statistics, seed: int) -> np.ndarray:
    """As many strangers as one-author pairs, in a random order. Only a corpus that the embedding learnt
    stands for its kind."""
    random, parts = np.random.default_rng(seed), []
    for basis, (pairs, tests) in by_basis(scorer, trials).items():
        same = pairs["same"]
        # Each pair once, and with a cohort only where that is as large as a reference.
        kept = (
            pairs["cohort_size"] >= FEWEST_IN_USE
            if basis >= Basis.COHORT
            else pairs["cohort_size"] == pairs["authors"]
        )
        kept = kept & (same | (random.random(len(same)) * (pairs["authors"] - 1) < 1))
        kinds = np.where(pairs["unseen"], OTHER_KIND, pairs["corpus"])
        shorter = np.exp(pairs["log_length"] - pairs["log_length_ratio"] / 2)
        columns = shorter, same, expit(scorer.log_ratios(tests)), np.full(len(same), basis), kinds
        parts.append(random.permutation(np.stack(columns, 1, dtype=np.float32)[kept])[:_MOST_STORED])
    return np.concatenate(parts)
