"""Trains peng21: BERT on fragment pairs, then the head on cached features."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
from sklearn.metrics import roc_auc_score

from pan_common.artifacts.weights import arrays_of
from pan_common.encoder.bert import build_bert
from pan_common.encoder.tokenizer import Tokenizer, pad
from pan_common.runtime.keras_backend import keras
from pan_common.text.sentences import peng21_fragments
from pan_common.training.batch_order import BatchOrder
from pan_common.training.feature_cache import cache_rows
from pan_common.training.fitting import Batch, fine_tuning_scope, fit
from pan_common.training.run import Trained, TrainingRun
from pan_verify.data.training_corpus import Pair, Text
from pan_verify.networks.peng21.config import Peng21Recipe
from pan_verify.networks.peng21.examples import Examples
from pan_verify.networks.peng21.model import encode_pairs, fragment_pairs
from pan_verify.networks.peng21.network import build_classifier, build_head

_LOSS = "sparse_categorical_crossentropy"


def train(run: TrainingRun[Peng21Recipe], examples: Examples) -> Trained:
    training, held_out = examples
    facts: dict[str, object] = {"Training pairs": len(training)}
    if run.recipe.fine_tuning.epochs:
        bert, losses = fine_tune(run, training)
        run.adopt(bert)
        facts["Fine-tuning steps"] = len(losses)
    head = fit_head(run, pooled_features(run, training, "features"), np.array([p.same for p in training]))
    if len({pair.same for pair in held_out}) == 2:
        values = head.predict({"features": pooled_features(run, held_out, "held-out features")}, verbose=0)
        auc = roc_auc_score([pair.same for pair in held_out], values[:, 1])
        facts[f"AUC on {len(held_out)} held-out pairs"] = f"{auc:.3f}"
    return Trained(arrays_of(head), facts)


def fine_tune(run: TrainingRun[Peng21Recipe], pairs: Sequence[Pair]) -> tuple[keras.Model, np.ndarray]:
    """Each fragment pair takes its text pair's label. Returns BERT and each step's loss."""
    assert run.source
    settings, count = run.recipe.fine_tuning, run.recipe.fragments
    tokenizer = Tokenizer(run.source.folder)
    order = BatchOrder.unbucketed(len(pairs) * count, settings.batch_size, run.recipe.seed)

    def batch_at(step: int) -> Batch:
        chosen = [(pairs[example // count], example % count) for example in order[step]]
        inputs = [fragment_pairs(p.first.read(), p.second.read(), index + 1)[index] for p, index in chosen]
        return pad(tokenizer.pack(inputs)), np.array([pair.same for pair, _ in chosen], np.int32)

    with fine_tuning_scope(run.recipe.seed):
        bert = build_bert(run.source)
        classifier = build_classifier(bert, settings.dropout)
        classifier.compile(keras.optimizers.Adam(settings.learning_rate), _LOSS)
    steps = order.steps(settings.epochs)
    steps = min(steps, settings.most_steps or steps)
    return bert, fit(classifier, batch_at, steps, run.work / "fine-tuning.safetensors")


def pooled_features(run: TrainingRun[Peng21Recipe], pairs: Sequence[Pair], name: str) -> np.ndarray:
    """Averaging has no weights, so only each pair's average is kept: shape (pairs, 1, width)."""
    count = run.recipe.head.fragments
    spare = max(run.recipe.fragments - count, 0)

    @lru_cache(4096)
    def opening(text: Text) -> list[str]:
        return list(islice(peng21_fragments(text.read()), count + spare))

    def excerpt(text: Text, index: int) -> str:
        """With fewer fragments than prediction reads, each pair takes them from another place."""
        pieces = opening(text)
        return " ".join(pieces[index % (max(len(pieces) - count, 0) + 1) :])

    def compute(indices: list[int]) -> list[np.ndarray]:
        texts = [(excerpt(pairs[i].first, i), excerpt(pairs[i].second, i)) for i in indices]
        return list(encode_pairs(run.encoder, texts, count).mean(1, keepdims=True))

    cached = cache_rows(run.work / name, range(len(pairs)), compute, run.encoder.inputs_at_once // count)
    return np.array([cached[index] for index in range(len(pairs))])


def fit_head(run: TrainingRun[Peng21Recipe], features: np.ndarray, same: np.ndarray) -> keras.Model:
    settings = run.recipe.head
    # Centred features train better; the centre is folded into the bias afterwards.
    centre = features.mean((0, 1)) if settings.centre else np.zeros(features.shape[-1], np.float32)
    order = BatchOrder.unbucketed(len(features), settings.batch_size, run.recipe.seed)

    def batch_at(step: int) -> Batch:
        return {"features": features[order[step]] - centre}, same[order[step]].astype(np.int32)

    keras.utils.set_random_seed(run.recipe.seed)
    head = build_head(features.shape[-1])
    rate, decay = settings.learning_rate, settings.weight_decay or None
    head.compile(keras.optimizers.Adam(rate, weight_decay=decay), _LOSS)
    fit(head, batch_at, order.steps(settings.epochs), run.work / "head.safetensors")
    kernel, bias = head.get_layer("hidden").get_weights()
    head.get_layer("hidden").set_weights([kernel, bias - centre @ kernel])
    return head
