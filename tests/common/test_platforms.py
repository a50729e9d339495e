"""Other machines than this one, as far as they can be stood in for."""

import os
import subprocess
import sys

import pytest

from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime import choice, hardware


def test_a_gpu_that_tensorflow_cannot_use_is_not_passed_over_in_silence(tmp_path, monkeypatch, caplog):
    from pan_common.runtime.keras_backend import has_gpu

    if has_gpu():
        pytest.skip("this machine's GPU works")
    (tmp_path / "nvidiactl").touch()
    monkeypatch.setattr(hardware, "DRIVER_FILES", [tmp_path / "nvidiactl"])
    for hidden, warnings in (("-1", 0), ("0", 1)):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", hidden)
        choice.warn_of_unused_gpu.cache_clear()
        assert choice.choose_runtime("auto") is choice.choose_runtime("auto") is choice.Runtime.OPENVINO
        assert caplog.text.count("pip install 'pan-authorship[gpu]'") == warnings


def test_without_the_extras_numpy_serves_even_beside_a_gpu_and_says_so(tiny_encoder, monkeypatch, caplog):
    monkeypatch.setattr(choice, "has_nvidia_driver", lambda: True)
    monkeypatch.setitem(sys.modules, "openvino", None)
    monkeypatch.setitem(sys.modules, "pan_common.runtime.keras_backend", None)
    with caplog.at_level("INFO", "pan_common"):
        Encoder(EncoderSource(tiny_encoder, "tiny", (1,), "cls", int8=False), choice.choose_runtime("auto"))
    assert "OpenVINO would be faster: pip install 'pan-authorship[openvino]'" in caplog.text


def test_a_ray_worker_sees_one_core_and_no_gpu():
    source = (
        "from pan_common import process; from pan_common.runtime import hardware\n"
        "hardware.DRIVER_FILES = ['/']; assert hardware.has_nvidia_driver()\n"
        "process.become_one_core_worker(); print(hardware.has_nvidia_driver(), hardware.cores())"
    )
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "0"}
    assert subprocess.check_output([sys.executable, "-c", source], env=environment).split() == [
        b"False",
        b"1",
    ]
