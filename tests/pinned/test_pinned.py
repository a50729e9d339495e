"""The answers of the shipped models, and of folders in a released format, do not move."""

import json

import pytest

from pinned_answers import ANSWERS, PINNED

SHIPPED = json.loads((PINNED / "shipped.json").read_text())
KEPT = {root: json.loads(root.with_suffix(".json").read_text()) for root in sorted(PINNED.glob("format-*/"))}
MODELS = [pytest.param(name, name.partition("/")[2], SHIPPED[name], id=name) for name in SHIPPED]
MODELS += [
    pytest.param(name, root / name, pins[name], id=f"{root.name}/{name}")
    for root, pins in KEPT.items()
    for name in pins
]


def test_every_shipped_model_and_every_kept_folder_is_pinned():
    assert [root.name for root in KEPT] == ["format-1", "format-2"]
    for root, pins in {PINNED.parents[1] / "models": SHIPPED, **KEPT}.items():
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
