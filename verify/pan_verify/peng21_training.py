"""Trains peng21: BERT on fragment pairs, then the head on cached features."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from pan_common.backend import keras
from pan_common.batch_order import BatchOrder
from pan_common.bert import build_bert
from pan_common.errors import UsageError
from pan_common.feature_cache import cache_rows
from pan_common.fitting import Batch, fine_tuning_scope, fit
from pan_common.splits import place
from pan_common.tokenizer import Tokenizer, pad
from pan_common.training_run import Trained, TrainingRun
from pan_common.weights import arrays_of
from pan_verify.fragments import fragment_pairs, fragments
from pan_verify.measures import score
from pan_verify.peng21 import encode_pairs
from pan_verify.peng21_network import build_classifier, build_head
from pan_verify.training_data import Pair, Text, draw_pairs, read_corpora

_LOSS = "sparse_categorical_crossentropy"


def train(run: TrainingRun) -> Trained:
    training, held_out = choose_pairs(run)
    facts: dict[str, object] = {"Training pairs": len(training)}
    if run.recipe["fine_tuning"]["epochs"]:
        bert, losses = fine_tune(run, training)
        run.adopt(bert)
        facts["Fine-tuning steps"] = len(losses)
    head = fit_head(run, pooled_features(run, training, "features"), np.array([p.same for p in training]))
    if held_out:
        values = head.predict({"features": pooled_features(run, held_out, "held-out features")}, verbose=0)
        auc = score([pair.same for pair in held_out], values[:, 1].tolist())["auc"]
        facts[f"AUC on {len(held_out)} held-out pairs"] = f"{auc:.3f}"
    return Trained(arrays_of(head), facts)


def choose_pairs(run: TrainingRun) -> tuple[list[Pair], list[Pair]]:
    """To train on, and to report on. No author is in both."""
    settings, seed = run.recipe["data"], run.recipe["seed"]
    given, texts = read_corpora(run.data)
    random = np.random.default_rng(seed)
    given = [given[index] for index in random.permutation(len(given))[: settings["most_given_pairs"] or None]]

    def part(held_out: bool, share: float) -> list[Pair]:
        def belongs(text: Text) -> bool:
            return (place(text.author, seed) < settings["held_out"]) == held_out

        pairs = [pair for pair in given if belongs(pair.first) and belongs(pair.second)]
        try:
            own = [text for text in texts if belongs(text)]
            return pairs + (draw_pairs(own, round(share * settings["drawn_pairs"]), random) if own else [])
        except UsageError:
            if held_out:  # too few authors to report on, which need not stop the training
                return pairs
            raise

    training = part(False, 1 - settings["held_out"])
    if len({pair.same for pair in training}) < 2:
        raise UsageError("Training needs both same-author and different-author pairs.")
    return training, part(True, settings["held_out"])


def fine_tune(run: TrainingRun, pairs: Sequence[Pair]) -> tuple[keras.Model, np.ndarray]:
    """Each fragment pair takes its text pair's label. Returns BERT and each step's loss."""
    assert run.source
    settings, count = run.recipe["fine_tuning"], run.recipe["fragments"]
    tokenizer = Tokenizer(run.source.folder)
    order = BatchOrder.unbucketed(len(pairs) * count, settings["batch_size"], run.recipe["seed"])

    def batch_at(step: int) -> Batch:
        chosen = [(pairs[example // count], example % count) for example in order[step]]
        inputs = [fragment_pairs(p.first.read(), p.second.read(), index + 1)[index] for p, index in chosen]
        return pad(tokenizer.pack(inputs)), np.array([pair.same for pair, _ in chosen], np.int32)

    with fine_tuning_scope(run.recipe["seed"]):
        bert = build_bert(run.source)
        classifier = build_classifier(bert, settings["dropout"])
        classifier.compile(keras.optimizers.Adam(float(settings["learning_rate"])), _LOSS)
    steps = order.steps(settings["epochs"])
    steps = min(steps, settings["most_steps"] or steps)
    return bert, fit(classifier, batch_at, steps, run.work / "fine-tuning.safetensors")


def pooled_features(run: TrainingRun, pairs: Sequence[Pair], name: str) -> np.ndarray:
    """Averaging has no weights, so only each pair's average is kept: shape (pairs, 1, width)."""
    count = run.recipe["head"]["fragments"]
    spare = max(run.recipe["fragments"] - count, 0)

    @lru_cache(4096)
    def opening(text: Text) -> list[str]:
        return list(islice(fragments(text.read()), count + spare))

    def excerpt(text: Text, index: int) -> str:
        """With fewer fragments than prediction reads, each pair takes them from another place."""
        pieces = opening(text)
        return " ".join(pieces[index % (max(len(pieces) - count, 0) + 1) :])

    def compute(indices: list[int]) -> list[np.ndarray]:
        texts = [(excerpt(pairs[i].first, i), excerpt(pairs[i].second, i)) for i in indices]
        return list(encode_pairs(run.encoder, texts, count).mean(1, keepdims=True))

    cached = cache_rows(run.work / name, range(len(pairs)), compute, run.encoder.inputs_at_once // count)
    return np.array([cached[index] for index in range(len(pairs))])


def fit_head(run: TrainingRun, features: np.ndarray, same: np.ndarray) -> keras.Model:
    settings = run.recipe["head"]
    # Centred features train better; the centre is folded into the bias afterwards.
    centre = features.mean((0, 1)) if settings["centre"] else np.zeros(features.shape[-1], np.float32)
    order = BatchOrder.unbucketed(len(features), settings["batch_size"], run.recipe["seed"])

    def batch_at(step: int) -> Batch:
        return {"features": features[order[step]] - centre}, same[order[step]].astype(np.int32)

    keras.utils.set_random_seed(run.recipe["seed"])
    head = build_head(features.shape[-1])
    rate, decay = float(settings["learning_rate"]), settings["weight_decay"] or None
    head.compile(keras.optimizers.Adam(rate, weight_decay=decay), _LOSS)
    fit(head, batch_at, order.steps(settings["epochs"]), run.work / "head.safetensors")
    kernel, bias = head.get_layer("hidden").get_weights()
    head.get_layer("hidden").set_weights([kernel, bias - centre @ kernel])
    return head
