"""Keras, imported without TensorFlow's start-up noise. Importing this module takes seconds."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pan_common.hardware import cores

__all__ = ["has_gpu", "keras", "native_messages_hidden", "ops"]


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """TensorFlow's C++ side writes to descriptor 2 before it reads its log level."""
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(cores()))
with native_messages_hidden():
    import keras
    from keras import ops
logging.getLogger("tensorflow").setLevel(logging.ERROR)


def has_gpu() -> bool:
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        return bool(tf.config.list_physical_devices("GPU"))
    return any(device.startswith(("gpu", "cuda")) for device in keras.distribution.list_devices())
