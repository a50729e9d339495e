"""The network of `best` and `fast`: BBCG's layers, moved from a pair's tokens to a document's units.

Pooled BERT vectors and surface habits describe each unit, and a BiLSTM reads the units in order. Every pair
of units then has a cell in a grid, which convolution and pooling refine with what the other cells say.

Prediction runs `numpy_network.py`, which must follow any change here.

In the shapes, B is the batch of windows, U their units, and W the recipe's width.
"""

from typing import Any

from pan_common.runtime.keras_backend import keras, ops
from pan_style.data.layouts import TASKS
from pan_style.networks.bilstm import bilstm
from pan_style.networks.document.config import Layers
from pan_style.networks.document.lexical import LEXICAL_WIDTH
from pan_style.networks.document.surface import SURFACE_WIDTH

layers = keras.layers


def build_network(settings: Layers, bert_shape: tuple[int, int] | None) -> keras.Model:
    """Log odds that two units have different authors and, on the diagonal, that the window has several."""
    width, dropout = settings.width, settings.dropout
    inputs = {
        "surface": keras.Input((None, SURFACE_WIDTH), name="surface"),  # (B, U, SURFACE_WIDTH)
        "lexical": keras.Input((None, None, LEXICAL_WIDTH), name="lexical"),  # (B, U, U, LEXICAL_WIDTH)
        "present": keras.Input((None,), name="present"),  # (B, U): 0 for padding
        "task": keras.Input((len(TASKS),), name="task"),  # (B, tasks): one-hot, or all 0
    }
    present = inputs["present"][:, :, None]  # (B, U, 1)
    position = ops.cumsum(present, 1)
    offset = ops.abs(_rows(position) - _columns(position))  # (B, U, U, 1)
    others = _rows(present) * _columns(present) * ops.minimum(offset, 1)  # masks padding and the diagonal
    task = 2 * inputs["task"][:, None]  # (B, 1, tasks)

    # A vector for each unit, and similarities for each pair.
    surface = inputs["surface"] * settings.stylometry
    habits = layers.Dense(2 * width, "gelu", name="habits")(layers.Dropout(dropout)(surface))  # (B, U, 2W)
    units = layers.Dense(width, name="units")(layers.Dropout(dropout)(habits))  # (B, U, W)
    compared = ops.concatenate(
        [3 * inputs["lexical"] * settings.stylometry, *_learned_cosines(surface, width, dropout, "habit")], -1
    )  # (B, U, U, LEXICAL_WIDTH + 2)
    if bert_shape:
        inputs["bert"] = keras.Input((None, *bert_shape), name="bert")  # (B, U, layers, BERT's width)
        meaning, related = _read_bert(inputs["bert"], present, settings)
        units += _zero_initialised(width, "bert_units")(meaning)

    # The grid of pairs, with each unit in its context.
    cells = [compared, ops.abs(_rows(units) - _columns(units)), _rows(units) * _columns(units)]
    units += layers.Dense(width, use_bias=False, name="task_units")(task)
    if settings.context:
        in_order = bilstm(units, present, width // 2)  # (B, U, W)
        size = ops.log(ops.sum(present, 1, keepdims=True)) * present  # (B, U, 1)
        units = ops.concatenate([units, in_order, _mean(compared, others, 2)[:, :, 0], size], -1)
        cells += [1 / (1 + offset), ops.minimum(offset, 2) - 1, ops.log(1 + offset) / 2]
    grid = layers.Dense(width, name="cells")(ops.concatenate(cells, -1))  # (B, U, U, W)
    as_first, as_second = (layers.Dense(width, name=name)(units) for name in ("rows", "columns"))
    grid += _rows(as_first) + _columns(as_second)
    if bert_shape:
        usual = _mean(related, others, 2) * settings.context  # (B, U, 1, similarities)
        grid += _zero_initialised(width, "bert_cells")(
            ops.concatenate([related, related - usual, related - _transposed(usual)], -1)
        )

    # Residual blocks over the grid.
    for index in range(settings.rounds):
        grid += _rows(layers.Dense(width, use_bias=False, name=f"round{index}_task")(task))
        grid += _refine(grid, others, width, settings.context, f"round{index}")

    # The two outputs, in one matrix.
    grid = layers.LayerNormalization(name="last_norm")(grid)
    pairs = layers.Dense(1, name="pairs")(grid + _transposed(grid))  # (B, U, U, 1)
    summary = ops.concatenate([_mean(grid, others, (1, 2)), _max(grid, others, (1, 2))], -1)  # (B, 1, 1, 2W)
    several = layers.Dense(1, name="several")(layers.Dense(width, "gelu", name="summary")(summary))
    return keras.Model(inputs, ops.where(offset > 0, pairs, several)[..., 0])  # (B, U, U)


def _read_bert(bert: Any, present: Any, settings: Layers) -> tuple[Any, Any]:
    """What BERT says of each unit, (B, U, W), and of each pair, (B, U, U, similarities)."""
    width, dropout = settings.width, 2 * settings.dropout
    by_layer = ops.unstack(bert, bert.shape[2], 2)
    centred = [vectors - _mean(vectors, present, 1) for vectors in by_layer]
    flat = layers.Reshape((-1, bert.shape[2] * bert.shape[3]))(bert)
    related = [4 * _cosines(vectors) for vectors in by_layer + centred * settings.context]
    related += _learned_cosines(flat, 2 * width, dropout, "meaning")
    meaning = layers.Dense(width, "gelu", name="meaning")(layers.Dropout(dropout)(flat))
    return meaning, ops.concatenate(related, -1)


def _zero_initialised(width: int, name: str) -> keras.Layer:
    """BERT joins a network that has already learnt without it, and must not upset it."""
    return layers.Dense(width, kernel_initializer="zeros", name=name)


def _refine(grid: Any, others: Any, width: int, context: bool, name: str) -> Any:
    """What one block adds to the grid: (B, U, U, W)."""

    def dense(size: int, part: str, x: Any) -> Any:
        return layers.Dense(size, name=f"{name}_{part}")(x)

    grid = layers.LayerNormalization(name=f"{name}_norm")(grid)
    if not context:
        return dense(width, "out", ops.relu(dense(width, "mix", grid)))
    # A triangle update: if i is like k and j is like k, then i is like j.
    links = ops.transpose(ops.tanh(dense(width // 3, "links", grid)) * others, (0, 3, 1, 2))  # (B, W/3, U, U)
    triangles = ops.transpose(ops.matmul(links, ops.transpose(links, (0, 1, 3, 2))), (0, 2, 3, 1))
    triangles *= ops.rsqrt(ops.maximum(ops.sum(others, 2, keepdims=True), 1))  # (B, U, U, W/3)
    convolve = layers.Conv2D(width // 3, 3, padding="same", name=f"{name}_conv")
    around = convolve(dense(width // 3, "near", grid) * others)  # (B, U, U, W/3)
    pooled = ops.concatenate([_mean(grid, others, 2), _max(grid, others, 2)], -1)  # (B, U, 1, 2W)
    mixed = dense(width, "mix", ops.concatenate([grid, triangles, around], -1))
    mixed += dense(width, "row", pooled) + dense(width, "all", _mean(grid, others, (1, 2)))
    return dense(width, "out", ops.relu(mixed + _transposed(dense(width, "column", pooled))))


def _learned_cosines(vectors: Any, width: int, dropout: float, name: str) -> list[Any]:
    vectors = layers.Dropout(dropout)(vectors)
    return [2 * _cosines(layers.Dense(width, name=f"{name}_space{index}")(vectors)) for index in range(2)]


def _cosines(vectors: Any) -> Any:
    vectors *= ops.rsqrt(ops.sum(vectors * vectors, -1, keepdims=True) + 1e-3)
    return ops.expand_dims(ops.matmul(vectors, ops.transpose(vectors, (0, 2, 1))), -1)


def _rows(units: Any) -> Any:
    return ops.expand_dims(units, 2)


def _columns(units: Any) -> Any:
    return ops.expand_dims(units, 1)


def _transposed(grid: Any) -> Any:
    return ops.transpose(grid, (0, 2, 1, 3))


def _mean(values: Any, mask: Any, axis: int | tuple[int, ...]) -> Any:
    return ops.sum(values * mask, axis, keepdims=True) / ops.maximum(ops.sum(mask, axis, keepdims=True), 1)


def _max(values: Any, mask: Any, axis: int | tuple[int, ...]) -> Any:
    return ops.max(ops.relu(values) * mask, axis, keepdims=True)
