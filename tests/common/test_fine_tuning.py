import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource, TuningSettings
from pan_common.encoder.tokenizer import pad, with_case_marks
from pan_common.encoder.updates import DOWN, UP, in_turn, updated
from pan_common.runtime.choice import Runtime
from pan_common.training.recipes import Recipe
from pan_common.training.run import TrainingRun
from run_inputs import SENTENCES

PAIRS = list(zip(SENTENCES[0][:8], SENTENCES[1][:8], strict=True))


def tuned(source, work, tuning):
    from pan_common.runtime.keras_backend import keras
    from pan_common.training.fine_tuning import Schedule, fine_tune

    def with_head(bert):
        return keras.Model(
            bert.input, keras.layers.Dense(2, "softmax", dtype="float32", name="verdict")(bert.output)
        )

    work.mkdir()
    run = TrainingRun(Recipe(network="", seed=0, encoder=None), work, source, owns_encoder=True)
    schedule = Schedule(20, 0, 8, lambda steps: keras.optimizers.Adam(0.02))
    classifier, losses = fine_tune(run, PAIRS, np.arange(8) % 2, with_head, schedule, tuning)
    return classifier, losses, run.source


def answers_of_the_saved_encoder(classifier, source):
    vectors = np.array(Encoder(source, Runtime.REFERENCE).encode(PAIRS))
    return np.asarray(classifier.get_layer("verdict")(vectors))


def test_low_rank_updates_are_all_that_is_kept_and_keras_nlp_gives_the_same_with_them(tiny_encoder, tmp_path):
    published = EncoderSource(tiny_encoder, "tiny", (2,), "cls", int8=False)
    classifier, losses, source = tuned(published, tmp_path / "first", TuningSettings(0, 2, 0.0))
    assert losses[-1] < losses[0] / 2
    in_training = classifier.predict_on_batch(pad(source.tokenizer().pack(PAIRS)))
    np.testing.assert_allclose(answers_of_the_saved_encoder(classifier, source), in_training, atol=0.01)
    updates = source.updates
    assert not any(name.startswith("token_embedding") for name in updates)
    assert max(min(array.shape) for array in updates.values() if array.ndim == 2) == 2


def test_cached_lower_layers_stay_as_they_are_while_the_upper_ones_learn(tiny_encoder, tmp_path):
    published = EncoderSource(tiny_encoder, "tiny", (2,), "mean", int8=False)
    classifier, _, source = tuned(published, tmp_path / "work", TuningSettings(1, 0, 0.0))
    assert {name.partition("/")[0] for name in source.updates} == {"transformer_layer_1"}
    assert answers_of_the_saved_encoder(classifier, source).argmax(1).tolist() == [0, 1] * 4
    assert source.identity != published.identity


@pytest.mark.parametrize(("native", "pooling"), [(True, "cls"), (True, "mean"), (False, "cls")])
def test_bfloat16_learns_too_and_is_used_only_where_it_is_native(
    native, pooling, tiny_encoder, tmp_path, monkeypatch
):
    """Any processor can emulate it, slowly."""
    monkeypatch.setattr("pan_common.training.fitting.has_bfloat16", lambda: native)
    published = EncoderSource(tiny_encoder, "tiny", (2,), pooling, int8=False)
    classifier, _, source = tuned(published, tmp_path / "work", TuningSettings(0, 2, 0.0, bfloat16=True))
    assert classifier.get_layer("transformer_layer_1").compute_dtype == ("bfloat16" if native else "float32")
    assert answers_of_the_saved_encoder(classifier, source).argmax(1).tolist() == [0, 1] * 4


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_the_upper_layers_alone_give_the_tuned_encoders_vectors(pooling, tiny_encoder, tmp_path, monkeypatch):
    from pan_common.training import lower_layers

    tuning, published = TuningSettings(1, 2, 0.1), EncoderSource(tiny_encoder, "tiny", (2,), pooling, False)
    _, _, source = tuned(published, tmp_path / "work", tuning)
    run = TrainingRun(Recipe(network="", seed=0, encoder=None), tmp_path / "work", source, owns_encoder=True)
    whole = np.array(Encoder(source, Runtime.REFERENCE).encode(PAIRS))
    np.testing.assert_allclose(lower_layers.pooled_vectors(run, PAIRS[::-1], tuning), whole[::-1], atol=0.05)
    monkeypatch.delattr(lower_layers, "Encoder")  # what the fine-tuning read is not encoded again
    np.testing.assert_allclose(lower_layers.pooled_vectors(run, PAIRS, tuning), whole, atol=0.05)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(["whole", "factors", "none"]), min_size=2, max_size=4))
def test_updates_joined_do_what_they_do_in_turn(kinds):
    chance = np.random.default_rng(0)
    weights = stepwise = {"kernel": chance.normal(size=(4, 2, 3))}
    joined = {}
    for kind in kinds:
        factors = {
            "kernel" + DOWN: np.float32(chance.normal(size=(4, 2))),
            "kernel" + UP: np.ones((2, 6), "f"),
        }
        update = {"whole": {"kernel": chance.normal(size=(4, 2, 3))}, "factors": factors, "none": {}}[kind]
        stepwise, joined = updated(stepwise, update), in_turn(joined, update)
    np.testing.assert_allclose(updated(weights, joined)["kernel"], stepwise["kernel"], atol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(3, 256), min_size=1, max_size=60), st.integers(1, 12))
def test_every_input_fits_its_length_and_every_length_fills_a_batch(tokens, batch_size):
    from pan_common.training.fine_tuning import padded_lengths

    lengths = padded_lengths(np.array(tokens), batch_size)
    assert (lengths >= tokens).all() and lengths.max() < max(tokens) + 32
    assert np.unique(lengths, return_counts=True)[1].min() >= min(batch_size, len(tokens))


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ('We left. "Then I ran," she said.', 'We left. "Then I ran," she said.'),
        ("so i use Linux. it is GREAT", "^so ^i use ^Linux. ^it is ^^GREAT"),
    ],
)
def test_only_capitals_against_the_rule_are_marked(text, marked):
    assert with_case_marks(text) == marked
