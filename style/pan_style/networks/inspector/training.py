"""Trains the inspector: the embedding and its scoring as verification does, the probes, and the weighing of a
change on what each fold's embedding lacks."""

from functools import partial
from pathlib import Path

import numpy as np

from pan_common.artifacts.model_folder import SCORING
from pan_common.artifacts.weights import prefixed
from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold, embedding_of, plan_folds
from pan_common.embedding.training import Languages
from pan_common.io.errors import UsageError
from pan_common.io.progress import progress
from pan_common.scoring.fitting import fit_scorer
from pan_common.scoring.fold_trials import Embeddings, all_trials
from pan_common.scoring.scorer import Scorer
from pan_common.training.features import Features, concatenated, kept_trials
from pan_common.training.run import Trained, TrainingRun
from pan_style.data.manuscripts import assemble
from pan_style.networks.inspector.config import InspectorRecipe
from pan_style.networks.inspector.context import PROBE, Context
from pan_style.networks.inspector.examples import Examples
from pan_style.networks.inspector.pools import pools_of, prompted_in
from pan_style.networks.inspector.probe import fit_probes
from pan_style.networks.inspector.trials import fit_weighing, rows_of


def train(run: TrainingRun[InspectorRecipe], examples: Examples) -> Trained:
    recipe, corpora = run.recipe, examples.authors.corpora
    languages = Languages(corpora, recipe.embedding, recipe.seed, run.start)
    embeddings = partial(embedding_of, languages, work=run.work)
    scorer = fit_scorer(all_trials(examples.authors, embeddings, recipe, run.work))
    tried = all_documents(embeddings, scorer, examples, recipe, run.work)
    embedding = _probed(embeddings(None), None, examples, recipe.seed, run.work)
    facts = {
        "Languages": ", ".join(languages_of(embedding)),
        "Authors": sum(len(corpus.authors) for corpus in corpora),
        "Assembled documents": len(tried["joins"]),
    }
    weighing = fit_weighing(tried, recipe.shares_split)
    return Trained({**embedding, **prefixed(SCORING, scorer.weights), **weighing}, facts)


def all_documents(
    embeddings: Embeddings, scorer: Scorer, examples: Examples, recipe: InspectorRecipe, work: Path
) -> Features:
    def of_fold(fold: Fold) -> Features:
        weights = _probed(embeddings(fold), fold, examples, recipe.seed, work)
        return _documents_of(fold, weights, scorer, examples, recipe)

    folds = plan_folds(examples.authors.corpora, recipe.trials.folds)
    rows = concatenated(
        [kept_trials(work / f"documents-{f.number + 1}.npz", partial(of_fold, f)) for f in folds]
    )
    has_both = rows and len(set(rows["differ"][rows["is_clear"]])) == 2
    if not (has_both and rows["leaps"][rows["second_author"] == 0].any()):
        raise UsageError("The texts are too few or too short to assemble documents.")
    return rows


def _documents_of(
    fold: Fold, weights: Weights, scorer: Scorer, examples: Examples, recipe: InspectorRecipe
) -> Features:
    pools, languages, found = pools_of(fold, examples, recipe.seed), languages_of(weights), []
    count = recipe.documents.count // fold.count if any(pool.can_mix for pool in pools) else 0
    for number in progress(range(count), count, f"documents, fold {fold.number + 1}", "documents"):
        manuscript = assemble(pools, np.random.default_rng([recipe.seed, fold.number, number]))
        code, known = manuscript.pool.language, list(manuscript.known.values())
        context = Context(
            languages[code], scorer, weights.get(PROBE.format(code)), known, manuscript.reference
        )
        found.append(rows_of(manuscript, context))
    return concatenated(found)


def _probed(embedding: Weights, fold: Fold | None, examples: Examples, seed: int, work: Path) -> Weights:
    prompted = prompted_in(fold, examples.prompted, seed, new=False) if fold else examples.prompted
    if not prompted.models:
        return embedding
    corpora, code = examples.authors.corpora, examples.language

    def fitted() -> Features:
        learnt = (own for own in (fold.learnt(corpora) if fold else corpora) if own.language == code)
        others = [[examples.writers[author.name] for author in corpus.authors] for corpus in learnt]
        space = languages_of(embedding)[code].space
        return {PROBE.format(code): fit_probes(space, prompted, others, np.random.default_rng(seed))}

    return {**embedding, **kept_trials(work / f"probe-{fold.number + 1 if fold else 'all'}.npz", fitted)}
