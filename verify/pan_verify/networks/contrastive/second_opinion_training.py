"""Trains the second opinion: an encoder on everything, and its weight on what a fold's encoder lacks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pan_common.artifacts.weights import assign, names_in
from pan_common.embedding.authors import Corpus
from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold, plan_folds
from pan_common.io.progress import progress
from pan_common.training.heads import Features, concatenated
from pan_common.training.run import Trained, TrainingRun
from pan_common.training.stacking import fit_stack
from pan_verify.networks.calibration import KINDS
from pan_verify.networks.contrastive import gating
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.encoder_tuning import tune_encoder
from pan_verify.networks.contrastive.features import Measured, pair_features
from pan_verify.networks.contrastive.head_fitting import LEFT_OUT_WEIGHT
from pan_verify.networks.contrastive.network import build_head
from pan_verify.networks.contrastive.second_opinion import PROJECTION, STACK, FragmentReader
from pan_verify.networks.contrastive.trials import drawn_texts


def train_second_opinion(
    run: TrainingRun[ContrastiveRecipe],
    corpora: Sequence[Corpus],
    embedding_of: Callable[[Fold], Weights],
    head: Weights,
) -> Trained:
    """Gives nothing if the encoder's language has too few authors to learn from some and try on others."""
    settings = run.recipe.second_opinion
    assert settings
    own = [corpus for corpus in corpora if corpus.language == settings.language]
    folds = plan_folds(corpora, run.recipe.trials.folds)
    fold = next((f for f in folds if any(len(c.with_two_works) > 1 for c in f.learnt(own))), None)
    if not fold:
        return Trained({}, {})
    fold_run = replace(run, work=run.work / "encoder of a fold")
    fold_run.work.mkdir(exist_ok=True)
    projection = tune_encoder(fold_run, fold.learnt(own))
    reader = FragmentReader(fold_run.encoder, projection, settings)
    if not (trials := _doubtful_trials(reader, own, fold, embedding_of(fold), head, run.recipe)):
        return Trained({}, {})
    stacked = _stacked(trials)
    return Trained({**stacked.weights, PROJECTION: tune_encoder(run, own)}, stacked.facts)


def _doubtful_trials(
    reader: FragmentReader,
    corpora: Sequence[Corpus],
    fold: Fold,
    embedding: Weights,
    head: Weights,
    recipe: ContrastiveRecipe,
) -> Features:
    """Pairs that the reader would be asked about, by authors whom neither it nor the embedding knows."""
    language, kinds, found = languages_of(embedding)[reader.settings.language], len(names_in(head[KINDS])), []
    network = assign(build_head(head, kinds, recipe.head.width), head)
    for corpus in progress(corpora, len(corpora), "trials of the second opinion", "corpora"):
        for texts, pairs in drawn_texts(corpus, fold, recipe.trials.per_corpus, recipe.seed):
            measured = Measured.of(list(map(language.space.passages, texts)), language.space, language.kinds)
            features = pair_features(measured, pairs, language.space, language.kinds)
            experts = network.predict_on_batch(gating.head_inputs(features, head, kinds))
            familiar = gating.is_familiar(features)
            pairs, log_odds = pairs[familiar], gating.without_reference(features, experts)[familiar]
            rows, opinions = reader.read_doubtful([(texts[a], texts[b]) for a, b in pairs], log_odds)
            same, left_out = pairs[rows, 0] // 2 == pairs[rows, 1] // 2, corpus.number in fold.left_out
            found.append({"opinions": opinions, "same": same, "left_out": np.full(len(rows), left_out)})
    return concatenated(found)


def _stacked(trials: Features) -> Trained:
    opinions, same = trials["opinions"], trials["same"]
    # A trial has two pairs of strangers for each of one author.
    importance = np.where(same, 1.5, 0.75) * np.where(trials["left_out"], LEFT_OUT_WEIGHT, 1)
    stack = fit_stack(opinions, same, importance)
    before, after = (((log_odds > 0) == same).sum() for log_odds in (opinions[:, 0], opinions @ stack))
    row = "Second opinion: doubtful held-out pairs that are right"
    return Trained({STACK: stack}, {row: f"{after} of {len(same)}, from {before}"})
