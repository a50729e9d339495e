"""Trains the heads of attribution and grouping on what each fold's embedding lacks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from pan_common.artifacts.weights import arrays_of
from pan_common.embedding.authors import Author, Corpus, Sampler
from pan_common.embedding.embedding import LanguageEmbedding, Weights, languages_of
from pan_common.embedding.folds import Fold
from pan_common.io.progress import progress
from pan_common.runtime.keras_backend import keras
from pan_common.training.head_training import train_head
from pan_common.training.heads import Features, concatenated, kept_trials
from pan_verify.networks.contrastive.collections import crowd_trials, lineup_trials, pools
from pan_verify.networks.contrastive.collections.network import build_head, open_set_loss
from pan_verify.networks.contrastive.collections.scoring import ATTRIBUTION, GROUPING, MEASURES, OWN_NGRAMS
from pan_verify.networks.contrastive.config import ContrastiveRecipe

_NARROWED = 0.25  # the share of pools
_LEARNT_AS = {"condition": "conditions", "style": "style", "rare_words": "rare_words"}


def collection_heads(
    corpora: Sequence[Corpus],
    folds: Sequence[Fold],
    embedding_of: Callable[[Fold], Weights],
    recipe: ContrastiveRecipe,
    work: Path,
) -> Features:
    def of_fold(task: str, fold: Fold) -> Features:
        languages = languages_of(embedding_of(fold))
        new = {c.number: fold.new_authors(c) for c in corpora if c.language in languages}
        counts = {number: recipe.trials.pools * (1 + (number in fold.left_out)) for number in new}
        return _trials(task, corpora, new, counts, languages, [recipe.seed, fold.number])

    def of_own_ngrams(task: str) -> Features:
        counts = {corpus.number: 2 * recipe.trials.pools for corpus in corpora}
        return _trials(task, corpora, {c.number: c.authors for c in corpora}, counts, {}, [recipe.seed])

    weights: Features = {}
    for task in (ATTRIBUTION, GROUPING):
        parts = [kept_trials(work / f"{task}-{f.number + 1}.npz", partial(of_fold, task, f)) for f in folds]
        own = kept_trials(work / f"{task}-own.npz", partial(of_own_ngrams, task))
        for name, trials in ((task, concatenated(parts)), (task + OWN_NGRAMS, own)):
            weights |= fit_head(name, trials, recipe, work / f"{name}.safetensors") if trials else {}
    return weights


def fit_head(name: str, trials: Features, recipe: ContrastiveRecipe, checkpoint: Path) -> Features:
    """It learns on standardised measures, and is stored so as to take them as they are."""
    real = {measure: trials[measure][trials["log_priors"] > lineup_trials.ABSENT / 2] for measure in MEASURES}
    moments = {m: (own.mean(0, dtype="f8"), own.std(0, dtype="f8") + 1e-3) for m, own in real.items()}
    inputs = {
        m: (trials[m] - mean.astype("f4")) / spread.astype("f4") for m, (mean, spread) in moments.items()
    }
    weight = trials["weight"] / trials["weight"].mean()
    targets = np.column_stack([trials["same"], weight, trials["log_priors"]]).astype(np.float32)
    keras.utils.set_random_seed(recipe.seed)
    head = build_head(name, inputs, recipe.head.width)
    train_head(head, open_set_loss, inputs, targets, recipe.head, recipe.seed, checkpoint)
    weights = arrays_of(head)
    for layer, measure in _LEARNT_AS.items():
        (mean, spread), kernel, bias = moments[measure], f"{name}_{layer}/0", f"{name}_{layer}/1"
        weights[kernel] = (weights[kernel] / spread[:, None]).astype(np.float32)
        weights[bias] = (weights[bias] - mean @ weights[kernel]).astype(np.float32)
    seen = np.stack([real["conditions"].min(0), real["conditions"].max(0)], dtype=np.float32)
    return weights | {f"{name}_range": seen}


def _trials(
    task: str,
    corpora: Sequence[Corpus],
    authors: Mapping[int, Sequence[Author]],
    counts: Mapping[int, int],
    languages: Mapping[str, LanguageEmbedding],
    seed: list[int],
) -> Features:
    module = lineup_trials if task == ATTRIBUTION else crowd_trials
    sizes = module.POOL_SIZES if languages else module.OWN_POOL_SIZES
    usable = {number: [a for a in own if len(a.works) > 1] for number, own in authors.items()}

    def of_corpus(corpus: Corpus) -> Iterator[Features]:
        sampler = Sampler(np.random.default_rng([*seed, corpus.number, len(task)]), np.zeros(0))
        alike = {c.number: usable[c.number] for c in chosen if c.language == corpus.language}
        embedding = languages.get(corpus.language)
        for number in range(counts[corpus.number]):
            pool = pools.some_authors(corpus.number, alike, sizes[number % len(sizes)], sampler)
            space, kinds = (embedding.space, embedding.kinds) if embedding else (None, None)
            if space and len(pool) > 2 and sampler.random.random() < _NARROWED:
                space, kinds = pools.narrowed(space, pool.pop(), sampler), None
            if task == ATTRIBUTION:
                yield from lineup_trials.lineup_trials(pool, space, sampler)
            else:
                yield from crowd_trials.crowd_trials(pool, space, kinds, sampler)

    chosen = [corpus for corpus in corpora if usable.get(corpus.number)]
    each = progress(chosen, len(chosen), f"trials of {task}", "corpora")
    return concatenated([trial for corpus in each for trial in of_corpus(corpus)])
