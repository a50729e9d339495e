"""The answers of the shipped models, and of folders in a released format, do not move."""

import json

import pytest

from pinned_answers import ANSWERS, PINNED

SHIPPED, FORMAT_1 = (json.loads((PINNED / f"{name}.json").read_text()) for name in ("shipped", "format-1"))
MODELS = [pytest.param(name, name.partition("/")[2], SHIPPED[name], id=name) for name in SHIPPED]
MODELS += [pytest.param(n, PINNED / "format-1" / n, FORMAT_1[n], id=f"format-1/{n}") for n in FORMAT_1]


def test_every_shipped_model_and_every_kept_folder_is_pinned():
    for pins, root in ((SHIPPED, PINNED.parents[1] / "models"), (FORMAT_1, PINNED / "format-1")):
        assert sorted(pins) == sorted(folder.relative_to(root).as_posix() for folder in root.glob("*/*/"))


@pytest.mark.parametrize(("name", "model", "pinned"), MODELS)
def test_keras_gives_the_pinned_answers(name, model, pinned):
    found = ANSWERS[name.partition("/")[0]](model, "keras")
    assert found["probabilities"] == pytest.approx(pinned["probabilities"], abs=2e-4)
    assert found["decisions"] == pinned["decisions"]


@pytest.mark.parametrize(("name", "model", "pinned"), MODELS)
def test_openvino_stays_near_them(name, model, pinned):
    """It runs BERT in int8 or bfloat16, by processor. Without BERT it is as exact as Keras."""
    found = ANSWERS[name.partition("/")[0]](model, "openvino")
    tolerance = 2e-4 if name in ("verify/best", "verify/fast", "style/fast") else 0.03
    assert found["probabilities"] == pytest.approx(pinned["probabilities"], abs=tolerance)
