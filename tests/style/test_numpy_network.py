"""The document network's two forms."""

import numpy as np
import pytest

from pan_common.artifacts.weights import arrays_of, assign
from pan_common.io.errors import PanError
from pan_style.networks.document.config import Layers
from pan_style.networks.document.features import WINDOW, stack
from pan_style.networks.document.lexical import LEXICAL_WIDTH
from pan_style.networks.document.numpy_network import NumpyNetwork
from pan_style.networks.document.surface import SURFACE_WIDTH


def random_window(units, bert_shape, chance):
    shapes = {"surface": (SURFACE_WIDTH,), "lexical": (units, LEXICAL_WIDTH)}
    shapes |= {"bert": bert_shape} if bert_shape else {}
    return {name: chance.normal(0, 1, (units, *shape)) for name, shape in shapes.items()}


@pytest.mark.parametrize(
    ("stylometry", "context", "bert_shape"),
    [(True, True, (2, 5)), (True, False, (1, 5)), (False, True, None)],
)
def test_numpy_computes_what_keras_defines(stylometry, context, bert_shape):
    from pan_style.networks.document.network import build_network

    settings, chance = Layers(7, 2, 0.1, stylometry, context), np.random.default_rng(0)
    network = build_network(settings, bert_shape)
    # Some layers start at 0, and would hide a fault.
    weights = {n: np.float32(a + chance.normal(0, 0.2, a.shape)) for n, a in arrays_of(network).items()}
    sizes, tasks = (1, 2, 9, WINDOW), (None, "dataset2", "hard", None)
    windows = [random_window(units, bert_shape, chance) for units in sizes]
    expected = np.asarray(assign(network, weights)(stack(windows, tasks, WINDOW)))
    for units, window, task, padded in zip(sizes, windows, tasks, expected, strict=True):
        found = NumpyNetwork(settings, weights)(window, task)
        np.testing.assert_allclose(found, padded[:units, :units], atol=1e-4)


def test_a_missing_weight_is_reported_as_damage():
    window = random_window(3, None, np.random.default_rng(0))
    with pytest.raises(PanError, match=r"damaged.*habits/0"):
        NumpyNetwork(Layers(7, 2, 0.1, True, True), {})(window, None)
