"""Keras, imported without TensorFlow's start-up noise. Importing this module takes seconds."""

from pan_common import process

with process.importing_tensorflow():
    import keras
    from keras import ops

__all__ = ["has_gpu", "keras", "ops"]


def has_gpu() -> bool:
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        return bool(tf.config.list_physical_devices("GPU"))
    return any(device.startswith(("gpu", "cuda")) for device in keras.distribution.list_devices())
