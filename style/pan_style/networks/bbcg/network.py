"""BBCG (Zi et al. 2022): BERT's token vectors, BiLSTM, convolution, global max pooling, Dense, softmax."""

from typing import Any

from pan_common.runtime.keras_backend import keras, ops
from pan_style.networks.bbcg.config import Head
from pan_style.networks.bbcg.inputs import LEVELS_PER_UNIT
from pan_style.networks.bilstm import bilstm

layers = keras.layers


def build_head(width: int, settings: Head, joined_after_bert: bool) -> keras.Model:
    """From a pair's token vectors, as `join` packs them, to the probabilities of no change and change."""
    levels = keras.Input((None, width), dtype="int8", name="levels")  # (pairs, tokens, width)
    sides = keras.Input((None,), dtype="int32", name="sides")  # (pairs, tokens): 1, 2, or 0 for padding
    vectors = ops.cast(levels, "float32") / LEVELS_PER_UNIT
    if joined_after_bert:
        vectors = _cross_attention(vectors, sides, settings)  # (pairs, tokens, 2 * lstm_units)
    return keras.Model({"levels": levels, "sides": sides}, _classify(vectors, sides > 0, settings))


def build_whole(bert: keras.Model, settings: Head) -> keras.Model:
    """BERT and the head together, for fine-tuning. The head's layers are named as in `build_head`."""
    return keras.Model(bert.input, _classify(bert.output, bert.input["padding_mask"] > 0, settings))


def _classify(vectors: Any, mask: Any, settings: Head) -> Any:
    present = ops.cast(ops.expand_dims(mask, -1), vectors.dtype)  # (pairs, tokens, 1)
    vectors = layers.Dropout(settings.dropout)(vectors)
    states = bilstm(vectors, present, settings.lstm_units)  # (pairs, tokens, 2 * lstm_units)
    convolve = layers.Conv1D(
        settings.filters, settings.kernel_size, padding="same", activation="relu", name="conv"
    )
    pooled = layers.GlobalMaxPooling1D()(convolve(states) * present)  # (pairs, filters)
    hidden = layers.Dense(settings.dense_units, "relu", name="hidden")(pooled)  # (pairs, dense_units)
    return layers.Dense(2, "softmax", dtype="float32", name="verdict")(hidden)  # (pairs, 2)


def _cross_attention(vectors: Any, sides: Any, settings: Head) -> Any:
    """Stands in for the attention between the two units that BERT would have had if they were one input."""
    width = 2 * settings.lstm_units
    vectors = layers.Dropout(settings.dropout)(vectors)
    tokens = layers.Dense(width, name="reduce")(vectors)  # (pairs, tokens, width)
    opposite = ops.cast(ops.equal(sides[:, :, None] * sides[:, None, :], 2), "float32")

    def cosines(x: Any) -> Any:
        """Between tokens of opposite sides, and -1 elsewhere."""
        x = x * ops.rsqrt(ops.sum(x * x, -1, keepdims=True) + 1e-6)
        return ops.matmul(x, ops.transpose(x, (0, 2, 1))) * opposite + opposite - 1

    raw, learned = cosines(vectors), cosines(tokens)  # (pairs, tokens, tokens)
    attended = ops.matmul(ops.softmax(10 * learned + 1e4 * (opposite - 1)), tokens)  # (pairs, tokens, width)
    other_side = ops.matmul(opposite, tokens) / ops.maximum(ops.sum(opposite, -1, keepdims=True), 1)
    nearest = [8 * ops.max(matrix, -1, keepdims=True) - 4 for matrix in (raw, learned)]  # (pairs, tokens, 1)
    side = ops.cast(sides, "float32")[:, :, None] - 1
    compared = ops.concatenate([tokens, ops.abs(tokens - attended), tokens * other_side, *nearest, side], -1)
    return layers.Dense(width, "relu", name="compare")(compared)  # (pairs, tokens, width)
