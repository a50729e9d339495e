import logging

import numpy as np
import pytest

from pan_common.runtime.keras_backend import keras
from pan_common.runtime.keras_export import from_keras
from pan_common.runtime.openvino_backend import compile_network, ov


@pytest.fixture
def lstm():
    steps = keras.Input((None, 3), name="steps")
    return keras.Model({"steps": steps}, keras.layers.LSTM(4, return_sequences=True)(steps))


def test_an_exported_lstm_gives_the_states_of_keras(lstm):
    batch = {"steps": np.random.default_rng(0).normal(size=(2, 6, 3)).astype(np.float32)}
    np.testing.assert_allclose(compile_network(from_keras(lstm))(batch), lstm(batch), atol=1e-5)


def test_openvino_still_needs_our_own_lstm(lstm, tmp_path, monkeypatch, caplog):
    """When this fails, delete `_FusedLstm`."""
    # A failed conversion leaves the root logger as OpenVINO set it. The fixtures put it back.
    caplog.set_level(logging.WARNING)
    for name in ("filters", "handlers"):
        monkeypatch.setattr(logging.root, name, [])
    with pytest.raises(ov.frontend.OpConversionFailure, match="TensorList"):
        lstm.export(str(tmp_path / "lstm.xml"), format="openvino", verbose=False)
