"""The two networks of Peng et al. 2021. Each gives the probabilities of two authors and of one."""

from pan_common.runtime.keras_backend import keras

layers = keras.layers


def build_classifier(bert: keras.Model, dropout: float) -> keras.Model:
    """Stage 1, which fine-tunes BERT: does one pair of fragments share an author?"""
    vector = layers.Dropout(dropout)(bert.output)  # (fragment pairs, width)
    verdict = layers.Dense(2, "softmax", dtype="float32", name="verdict")(vector)  # (fragment pairs, 2)
    return keras.Model(bert.input, verdict)


def build_head(width: int) -> keras.Model:
    """Stage 2: do two texts, given the [CLS] vectors of their fragment pairs?"""
    features = keras.Input((None, width), name="features")  # (pairs, fragments, width)
    pooled = layers.GlobalAveragePooling1D()(features)  # (pairs, width)
    hidden = layers.Dense(16, "relu", name="hidden")(pooled)  # (pairs, 16)
    verdict = layers.Dense(2, "softmax", name="verdict")(hidden)  # (pairs, 2)
    return keras.Model({"features": features}, verdict)
