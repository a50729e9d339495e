"""Keras, imported without TensorFlow's start-up noise. Importing this module takes seconds."""

from pan_common import process
from pan_common.runtime.extras import require_extra

require_extra("keras", "This")
with process.importing_tensorflow():
    import keras
    from keras import ops

__all__ = ["gpu_names", "has_gpu", "keras", "ops"]


def gpu_names() -> list[str]:
    if keras.backend.backend() != "tensorflow":
        return [name for name in keras.distribution.list_devices() if name.startswith(("gpu", "cuda"))]
    import tensorflow as tf

    devices = tf.config.list_physical_devices("GPU")
    return [tf.config.experimental.get_device_details(d).get("device_name", d.name) for d in devices]


def has_gpu() -> bool:
    return bool(gpu_names())
