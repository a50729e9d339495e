"""Trains the inspector: the embedding on everything, and in turn the scanner, the judge and the gate on what
each fold's embedding lacks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from pan_common.artifacts.weights import arrays_of
from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold, embedding_of, plan_folds
from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_common.embedding.training import Languages
from pan_common.io.errors import UsageError
from pan_common.io.progress import progress
from pan_common.runtime.keras_backend import keras
from pan_common.training.fitting import Batch, fit, warm_cosine
from pan_common.training.head_training import train_head
from pan_common.training.heads import Features, concatenated, kept_trials
from pan_common.training.run import Trained, TrainingRun
from pan_style.data.manuscripts import Chances, assemble, two_chapters
from pan_style.networks.inspector.calibration import ErrorRates
from pan_style.networks.inspector.calibration_fitting import calibration_rows, fit_calibration
from pan_style.networks.inspector.chapters import SHORTEST_CHAPTER
from pan_style.networks.inspector.config import InspectorRecipe
from pan_style.networks.inspector.examples import Examples
from pan_style.networks.inspector.heads import CHAPTER_JUDGE, JUDGE, SCANNER, Heads, moments_of, standardised
from pan_style.networks.inspector.judging import Question
from pan_style.networks.inspector.lens import PROBE, lens_of
from pan_style.networks.inspector.network import build_judge, build_scanner, weighted_log_loss
from pan_style.networks.inspector.pools import Pools, prompted_in
from pan_style.networks.inspector.probe import fit_probe
from pan_style.networks.inspector.trials import Trial, chapter_rows, judge_rows, scanner_rows, trials_of

_CALIBRATION = "calibration"
_WRITING = {
    **dict.fromkeys((SCANNER, JUDGE), partial(assemble, chances=Chances(one_author=0.34, leap=0.65))),
    CHAPTER_JUDGE: partial(two_chapters, shortest=SHORTEST_CHAPTER, longest=LONGEST_PASSAGE),
    _CALIBRATION: partial(assemble, chances=Chances(one_author=0.66, leap=1.0)),
}


def train(run: TrainingRun[InspectorRecipe], examples: Examples) -> Trained:
    languages = Languages(examples.corpora, run.recipe.embedding, run.recipe.seed, run.start)
    return with_heads(partial(embedding_of, languages, work=run.work), examples, run.recipe, run.work)


def with_heads(
    embedded: Callable[[Fold | None], Weights], examples: Examples, recipe: InspectorRecipe, work: Path
) -> Trained:
    folds = plan_folds(examples.corpora, recipe.trials.folds)

    def probed(fold: Fold | None) -> Weights:
        embedding, file = embedded(fold), work / f"probe-{fold.number + 1 if fold else 'all'}.npz"
        return {**embedding, **kept_trials(file, partial(_probe, embedding, fold, examples, recipe.seed))}

    def rows(
        stage: str, documents: int, of_trial: Callable[[Trial, np.random.Generator], Features]
    ) -> Features:
        def of_fold(fold: Fold) -> Features:
            count, calibrating = documents // len(folds), stage == _CALIBRATION
            seed = [recipe.seed, fold.number, len(stage)]
            pools = Pools.of(fold, probed(fold), examples, recipe.seed, calibrating)
            manuscripts = pools.manuscripts(count, _WRITING[stage], seed)
            trials = trials_of(progress(manuscripts, count, f"trials for the {stage}", "documents"))
            random = np.random.default_rng(seed)
            return concatenated([of_trial(trial, random) for trial in trials])

        parts = [
            kept_trials(work / f"{stage}-{fold.number + 1}.npz", partial(of_fold, fold)) for fold in folds
        ]
        if not (found := concatenated(parts)):
            raise UsageError(f"The texts are too few or too short to assemble documents for the {stage}.")
        return found

    scanned = rows(SCANNER, recipe.trials.scanner_documents, lambda trial, random: scanner_rows(trial))
    weights = fit_scanner(scanned, recipe, work / f"{SCANNER}.safetensors")
    heads = Heads(weights)
    judged = rows(
        JUDGE, recipe.trials.judge_documents, lambda trial, random: judge_rows(trial, heads, random)
    )
    weights |= fit_judge(judged, JUDGE, _judge_weights(judged), recipe, work)
    pairs = rows(CHAPTER_JUDGE, recipe.trials.chapter_pairs, lambda trial, random: chapter_rows(trial, heads))
    weights |= fit_judge(pairs, CHAPTER_JUDGE, np.ones(len(pairs["differ"])), recipe, work)
    tried = rows(
        _CALIBRATION,
        recipe.trials.calibration_documents,
        lambda trial, random: calibration_rows(trial, heads),
    )
    weights |= fit_calibration(tried, recipe.trials.false_alarms)

    embedding, rates = probed(None), ErrorRates.of(weights)
    facts = {
        "Kinds of text": ", ".join(examples.names),
        "Languages": ", ".join(languages_of(embedding)),
        "Authors": sum(len(corpus.authors) for corpus in examples.corpora),
        "Blocks that the scanner learnt from": len(scanned["targets"]),
        "Pairs that the judge learnt from": len(judged["differ"]),
        "Held-out one-author documents that were split": f"{rates.false_alarms:.1%}",
        **{
            f"Strangers' passages of about {n:,} characters, missed": f"{r:.0%}"
            for n, r in rates.misses.items()
        },
    }
    return Trained({**embedding, **weights}, facts)


def _probe(embedding: Weights, fold: Fold | None, examples: Examples, seed: int) -> Features:
    people, models = prompted_in(fold, examples.prompted, seed, new=False) if fold else examples.prompted
    if not models or examples.language not in languages_of(embedding):
        return {}
    corpora = [
        c
        for c in (fold.learnt(examples.corpora) if fold else examples.corpora)
        if c.language == examples.language
    ]
    others = [examples.writers[corpus.number][author.name] for corpus in corpora for author in corpus.authors]
    probe = fit_probe(
        lens_of(embedding, examples.language), models, people, others, np.random.default_rng(seed)
    )
    return {PROBE.format(examples.language): probe}


def fit_scanner(rows: Features, recipe: InspectorRecipe, checkpoint: Path) -> Features:
    settings, moments, sizes = recipe.scanner, moments_of(rows["features"]), rows["blocks"]
    starts, per_batch = np.cumsum([0, *sizes]), max(round(settings.batch_size / sizes.mean()), 1)

    def batch_at(step: int) -> Batch:
        chosen = np.random.default_rng([recipe.seed, step]).choice(
            len(sizes), min(per_batch, len(sizes)), False
        )
        blocks = np.concatenate([np.arange(starts[number], starts[number + 1]) for number in chosen])
        document = np.repeat(chosen, sizes[chosen]).astype(np.int32)[:, None]
        return {"features": standardised(rows["features"][blocks], moments), "document": document}, rows[
            "targets"
        ][blocks]

    keras.utils.set_random_seed(recipe.seed)
    scanner, steps = (
        build_scanner(moments.shape[1], settings.width),
        int(settings.epochs * len(sizes) / per_batch) + 1,
    )
    optimizer = keras.optimizers.AdamW(
        warm_cosine(settings.learning_rate, steps), settings.weight_decay, clipnorm=1.0
    )
    scanner.compile(optimizer, weighted_log_loss, jit_compile=False)
    fit(scanner, batch_at, steps, checkpoint)
    return arrays_of(scanner) | {f"{SCANNER}_moments": moments}


def _judge_weights(rows: Features) -> np.ndarray:
    """Known writers' trials get even odds, so that the answers there are likelihood ratios."""
    differ, weights = rows["differ"], np.ones(len(rows["differ"]))
    of_known = rows["question"] == Question.KNOWN
    for own in (of_known & differ, of_known & ~differ):
        weights[own] = of_known.sum() / 3 / max(own.sum(), 1)
    return weights


def fit_judge(
    rows: Features, name: str, weights: np.ndarray, recipe: InspectorRecipe, work: Path
) -> Features:
    moments, differ, checkpoint = moments_of(rows["features"]), rows["differ"], work / f"{name}.safetensors"
    keras.utils.set_random_seed(recipe.seed)
    judge = build_judge(moments.shape[1], recipe.judge.width, name)
    inputs, targets = (
        {"features": standardised(rows["features"], moments)},
        np.column_stack([differ, weights]),
    )
    train_head(
        judge, weighted_log_loss, inputs, targets.astype(np.float32), recipe.judge, recipe.seed, checkpoint
    )
    return arrays_of(judge) | {f"{name}_moments": moments}
