"""The two networks of Peng et al. 2021."""

from pan_common.backend import keras


def build_classifier(bert: keras.Model, dropout: float) -> keras.Model:
    """Stage 1: does one pair of fragments share an author?"""
    vector = keras.layers.Dropout(dropout)(bert.output)
    return keras.Model(bert.input, keras.layers.Dense(2, "softmax", dtype="float32", name="verdict")(vector))


def build_head(width: int) -> keras.Model:
    """Stage 2: the fragment pairs' [CLS] vectors to the probabilities of two authors and of one."""
    features = keras.Input((None, width), name="features")
    pooled = keras.layers.GlobalAveragePooling1D()(features)
    hidden = keras.layers.Dense(16, "relu", name="hidden")(pooled)
    return keras.Model({"features": features}, keras.layers.Dense(2, "softmax", name="verdict")(hidden))
