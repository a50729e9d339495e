"""BBCG (Zi et al. 2022): BERT's token vectors, BiLSTM, convolution, global max pooling, Dense, softmax."""

from typing import Any

from pan_common.backend import keras, ops
from pan_style.bbcg_inputs import LEVELS_PER_UNIT
from pan_style.bilstm import bilstm

layers = keras.layers


def build_head(width: int, settings: dict[str, Any], joined_after_bert: bool) -> keras.Model:
    """From a pair's token vectors, as `join` packs them, to the probabilities of no change and change."""
    levels = keras.Input((None, width), dtype="int8", name="levels")
    sides = keras.Input((None,), dtype="int32", name="sides")
    vectors = ops.cast(levels, "float32") / LEVELS_PER_UNIT
    if joined_after_bert:
        vectors = _compare_sides(vectors, sides, settings)
    return keras.Model({"levels": levels, "sides": sides}, _classify(vectors, sides > 0, settings))


def build_whole(bert: keras.Model, settings: dict[str, Any]) -> keras.Model:
    """BERT and the head together, for fine-tuning. The head's layers are named as in `build_head`."""
    return keras.Model(bert.input, _classify(bert.output, bert.input["padding_mask"] > 0, settings))


def _classify(vectors: Any, mask: Any, settings: dict[str, Any]) -> Any:
    present = ops.cast(ops.expand_dims(mask, -1), vectors.dtype)
    states = bilstm(layers.Dropout(settings["dropout"])(vectors), present, settings["lstm_units"])
    convolve = layers.Conv1D(
        settings["filters"], settings["kernel_size"], padding="same", activation="relu", name="conv"
    )
    pooled = layers.GlobalMaxPooling1D()(convolve(states) * present)
    hidden = layers.Dense(settings["dense_units"], "relu", name="hidden")(pooled)
    return layers.Dense(2, "softmax", dtype="float32", name="verdict")(hidden)


def _compare_sides(vectors: Any, sides: Any, settings: dict[str, Any]) -> Any:
    """Stands in for the attention between the two units that BERT would have had if they were one input."""
    vectors = layers.Dropout(settings["dropout"])(vectors)
    tokens = layers.Dense(2 * settings["lstm_units"], name="reduce")(vectors)
    opposite = ops.cast(ops.equal(sides[:, :, None] * sides[:, None, :], 2), "float32")

    def cosines(x: Any) -> Any:
        x = x * ops.rsqrt(ops.sum(x * x, -1, keepdims=True) + 1e-6)
        return ops.matmul(x, ops.transpose(x, (0, 2, 1))) * opposite + opposite - 1

    raw, learned = cosines(vectors), cosines(tokens)
    counterpart = ops.matmul(ops.softmax(10 * learned + 1e4 * (opposite - 1)), tokens)
    other_side = ops.matmul(opposite, tokens) / ops.maximum(ops.sum(opposite, -1, keepdims=True), 1)
    nearest = [8 * ops.max(matrix, -1, keepdims=True) - 4 for matrix in (raw, learned)]
    side = ops.cast(sides, "float32")[:, :, None] - 1
    compared = ops.concatenate(
        [tokens, ops.abs(tokens - counterpart), tokens * other_side, *nearest, side], -1
    )
    return layers.Dense(2 * settings["lstm_units"], "relu", name="compare")(compared)
