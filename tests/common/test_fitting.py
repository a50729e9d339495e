import subprocess
import sys
from operator import length_hint

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file

from pan_common.runtime.keras_backend import keras
from pan_common.runtime.threads import prefetched
from pan_common.training import fitting
from pan_common.training.batch_order import BatchOrder
from pan_common.training.feature_cache import cache_rows
from recipes import edited_recipe


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 2), min_size=1, max_size=60), st.integers(1, 9))
def test_an_epoch_holds_every_example_in_batches_of_one_bucket(buckets, size):
    order = BatchOrder(np.array(buckets), dict.fromkeys(range(3), size), seed=0)
    batches = [order[step] for step in range(order.steps(1), order.steps(2))]
    assert set(np.concatenate(batches)) == set(range(len(buckets)))
    assert all(len(batch) == size and len({buckets[i] for i in batch}) == 1 for batch in batches)


def test_a_feature_cache_computes_only_what_a_stopped_run_left(tmp_path):
    asked = []

    def compute(items, stop_at=None):
        if stop_at in items:
            raise KeyboardInterrupt
        asked.extend(items)
        return [np.full((item, 2), item) for item in items]

    with pytest.raises(KeyboardInterrupt):
        cache_rows(tmp_path, range(10), lambda items: compute(items, stop_at=7), 3)
    rows = cache_rows(tmp_path, range(10), compute, 3)
    assert asked == list(range(10))
    assert [rows[item].tolist() for item in range(10)] == [[[item, item]] * item for item in range(10)]


def test_training_that_is_stopped_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    asked = []

    def trained(checkpoint, stop_at=None):
        def batch_at(step):
            if step == stop_at:
                raise RuntimeError("stopped")
            asked.append(step)
            x = np.random.default_rng(step).normal(size=(8, 3)).astype(np.float32)
            return {"x": x}, x.sum(1, keepdims=True)

        keras.utils.set_random_seed(0)
        x = keras.Input((3,), name="x")
        model = keras.Model({"x": x}, keras.layers.Dense(1)(keras.layers.Dropout(0.3)(x)))
        model.compile(keras.optimizers.Adam(fitting.warm_cosine(0.1, 40)), "mse")
        fitting.fit(model, batch_at, 40, tmp_path / checkpoint)
        return model.get_weights()[0]

    unbroken = trained("unbroken")
    with pytest.raises(Exception, match="stopped"):
        trained("broken", stop_at=25)
    asked.clear()
    np.testing.assert_allclose(trained("broken"), unbroken, atol=1e-6)
    assert 10 not in asked


REPLICAS = """
import logging, sys
from pathlib import Path
import tensorflow as tf
tf.config.set_visible_devices([], "GPU")
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
logging.getLogger("pan_common").addHandler(logging.StreamHandler(sys.stdout))
logging.getLogger("pan_common").setLevel("INFO")
import keras
keras.layers.Dropout.call = lambda self, inputs, training=False: inputs
from pan_verify.commands.train import train
recipe, data, output, encoder = map(Path, sys.argv[1:])
train(recipe, [data], output, encoder)
"""


@pytest.mark.thorough
def test_two_replicas_learn_what_one_does(tmp_path, tiny_encoder, verify_corpus, monkeypatch):
    from pan_common.artifacts.weights import arrays_of
    from pan_common.encoder.bert import build_bert
    from pan_common.encoder.source import EncoderSource
    from pan_common.runtime.keras_backend import keras
    from pan_verify.commands.train import train

    # Each replica would draw its own dropout, in BERT too.
    monkeypatch.setattr(keras.layers.Dropout, "call", lambda self, inputs, training=False: inputs)
    recipe = edited_recipe("pan_verify", "toy", tmp_path)
    arguments = map(str, (recipe, verify_corpus, tmp_path / "two", tiny_encoder))
    printed = subprocess.check_output([sys.executable, "-c", REPLICAS, *arguments], text=True)
    assert "Training on the CPU, with" in printed and "2 replicas" in printed
    train(recipe, [verify_corpus], tmp_path / "one", tiny_encoder)
    start = arrays_of(build_bert(EncoderSource(tiny_encoder, "", (1,), "cls", False)))

    def movement(name):
        tuned = load_file(tmp_path / name / "encoder" / "fine-tuned.safetensors")
        return np.concatenate([(tuned[key] - start[key]).ravel() for key in start])

    one, two = movement("one"), movement("two")
    assert np.linalg.norm(one - two) < 0.1 * np.linalg.norm(one)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 12), st.integers(1, 4))
def test_prefetching_keeps_the_order_and_its_distance(count, ahead):
    items = iter(range(count))
    for taken, result in enumerate(prefetched(str, items, ahead), 1):
        assert result == str(taken - 1)
        assert length_hint(items) == max(count - taken - ahead, 0)
    assert list(prefetched(str, range(count), ahead)) == list(map(str, range(count)))
