import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.encoder.tokenizer import Tokenizer, pad
from pan_common.io.errors import PanError
from pan_common.runtime.choice import Runtime
from pan_common.runtime.hardware import has_vnni
from pan_verify.networks.registry import NETWORKS
from pinned_answers import PINNED
from recipes import load_recipe
from run_inputs import SENTENCES

CLS, SEP = 101, 102
TEXTS = [*SENTENCES[0][:12], " ".join(SENTENCES[1]), "", ("One side.", SENTENCES[2][0])]


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(EncoderSource.of(load_recipe("pan_verify", "paper").encoder).folder)


def tiny(folder, pooling):
    return EncoderSource(folder, "tiny", (1, 2), pooling, int8=False)


def test_token_ids_are_those_of_figure_2_in_peng21(tokenizer):
    """The figure's ids around the join of the two fragments, and the words that they spell."""
    batch = pad(tokenizer.pack([('They"re his eyes...Hoole"s eyes...', '"All will become one with')]))
    first = [1220, 107, 1231, 1117, 1257, 119, 119, 119, 9800, 9016, 107, 188, 1257, 119, 119, 119]
    second = [107, 1398, 1209, 1561, 1141, 1114]
    ids = [CLS, *first, SEP, *second, SEP]
    padding = [0] * (256 - len(ids))
    assert batch["token_ids"].tolist() == [ids + padding]
    assert batch["segment_ids"].tolist() == [[0] * 18 + [1] * 7 + padding]
    assert batch["padding_mask"].tolist() == [[1] * len(ids) + padding]


def test_a_long_pair_keeps_its_shorter_side_and_typed_markers_stay_text(tokenizer):
    (packed,) = tokenizer.pack([("word " * 100_000, "short [SEP] side")])
    assert len(packed.token_ids) == 256
    assert packed.token_ids.count(SEP) == 2
    assert sum(packed.segment_ids) == len(tokenizer.pack(["short [SEP] side"])[0].token_ids) - 1


@pytest.mark.parametrize(
    ("pooling", "runtime"),
    [("tokens", Runtime.KERAS), ("mean", Runtime.OPENVINO)],
)
def test_tuned_runtimes_give_the_references_vectors(tiny_encoder, pooling, runtime):
    source = tiny(tiny_encoder, pooling)
    expected = Encoder(source, Runtime.REFERENCE).encode(TEXTS)
    for ours, theirs in zip(Encoder(source, runtime).encode(TEXTS), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4 if runtime is Runtime.KERAS else 0.05)


@pytest.mark.parametrize(
    ("model", "layers", "pooling"),
    [
        ("format-1/verify/profile", (1, 2), "mean"),
        ("format-1/verify/peng21", (1,), "cls"),
        ("format-2/style/bbcg-low-rank", (1, 2), "tokens"),
        ("format-2/verify/peng21-whole-layer", (2,), "cls"),
    ],
)
def test_numpy_gives_the_references_vectors_however_the_weights_are_stored(model, layers, pooling):
    folder = ModelFolder.open(f"pan_{model.split('/')[1]}", PINNED / model)
    source = EncoderSource(folder.path / "encoder", model, layers, pooling, int8=False)
    source = source.with_updates(folder.updates or {})
    expected = Encoder(source, Runtime.REFERENCE).encode(TEXTS)
    for ours, theirs in zip(Encoder(source, Runtime.NUMPY).encode(TEXTS), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize(
    "damage", [lambda content: content[:-9], lambda c: c.replace(b".query.", b".other.")]
)
def test_unusable_weights_are_named(damage, tiny_encoder, tmp_path):
    file = shutil.copytree(tiny_encoder, tmp_path / "bert") / "model.safetensors"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(PanError, match=r"model\.safetensors does not hold usable BERT weights"):
        Encoder(tiny(file.parent, "cls"), Runtime.NUMPY)


def test_each_distinct_input_is_encoded_once_and_barely_padded(tiny_encoder):
    encoder, masks = Encoder(tiny(tiny_encoder, "mean"), Runtime.OPENVINO), []
    network = encoder.forward
    encoder.forward = lambda batch: masks.extend(batch["padding_mask"]) or network(batch)
    vectors = encoder.encode(TEXTS * 2)
    assert len(masks) == len(TEXTS)
    assert max(len(mask) - mask.sum() for mask in masks) < 8
    np.testing.assert_allclose(encoder.encode(TEXTS[3:4])[0], vectors[len(TEXTS) + 3], atol=1e-3)


def test_an_export_is_reused_and_a_damaged_one_is_made_again(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PAN_CACHE", str(tmp_path))
    source = tiny(tiny_encoder, "cls")
    expected = Encoder(source, Runtime.OPENVINO).encode(TEXTS)
    without_weights = tmp_path / "bare"
    without_weights.mkdir()
    for name in ("config.json", "tokenizer.json"):
        (without_weights / name).write_bytes((tiny_encoder / name).read_bytes())
    reused = Encoder(replace(source, folder=without_weights), Runtime.OPENVINO)
    np.testing.assert_array_equal(reused.encode(TEXTS), expected)
    for file in Path(os.environ["PAN_CACHE"]).glob("*.xml"):
        file.write_bytes(file.read_bytes()[:500])
    np.testing.assert_array_equal(Encoder(source, Runtime.OPENVINO).encode(TEXTS), expected)


def test_an_export_is_made_again_when_its_code_changes(tmp_path, monkeypatch):
    from pan_common.runtime import exports
    from pan_common.runtime.openvino_backend import ov

    (tmp_path / "a_network").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PAN_CACHE", str(tmp_path / "cache"))

    def exported(weights, code, width):
        (tmp_path / "a_network/__init__.py").write_text(code)
        exports._source_digest.cache_clear()  # as in a new process
        x = ov.opset13.parameter([width], np.float32)
        return (
            exports.cached(weights, ["a_network"], lambda: ov.Model([ov.opset13.relu(x)], [x]))
            .input()
            .shape[0]
        )

    assert exported("w", "SCALE = 1", 1) == exported("w", "SCALE = 1", 2) == 1
    assert exported("w", "SCALE = 2", 3) == 3
    assert exported("other", "SCALE = 2", 4) == 4
    assert sorted(file.suffix for file in (tmp_path / "cache").iterdir()) == [".bin"] * 3 + [".xml"] * 3


@pytest.mark.slow
@pytest.mark.parametrize("vnni", sorted({False, has_vnni()}))
def test_each_int8_export_that_this_processor_can_run_stays_near_the_reference(vnni, monkeypatch):
    monkeypatch.setattr("pan_common.encoder.encoder.has_vnni", lambda: vnni)
    settings = NETWORKS.recipe_of(ModelFolder.open("pan_verify", PINNED / "format-1/verify/profile")).encoder
    source = EncoderSource.of(replace(settings, int8=True))
    exact, rounded = (
        np.array(Encoder(source, runtime).encode(SENTENCES[0][:12]))
        for runtime in (Runtime.REFERENCE, Runtime.OPENVINO)
    )
    assert source.int8
    assert np.linalg.norm(rounded - exact) < 0.08 * np.linalg.norm(exact - exact.mean(0))
