"""Which of the head's experts is believed about a pair."""

import numpy as np
from scipy.special import expit, logit

from pan_verify.networks.contrastive.features import NO_KIND, Features

MEASURES = (
    *("similarities", "distance_ratios", "lasting_power", "self_similarity", "lengths"),
    *("along_kind", "bands", "novelty"),
    *("centred", "normalised", "reference"),
)

# In standard deviations of a kind's own texts. Distance tells least, but is all that a lone kind has.
_DISTANCE_FROM, _LONE_DISTANCE_FROM, _OTHER_SIGNS_FROM, _STEEPNESS = 3.0, 1.9, 1.1, 4.0
_TYPICAL_UP_TO, _TYPICAL_SHARE = 0.6, 0.5
_MISMATCH_FROM = 1.7
_NARROWEST = 0.35  # the mean cosine of a reference's texts; in the shipped models' trials it reaches 0.2


def familiarity(pairs: Features) -> np.ndarray:
    """From 0 to 1. A rule, since a learnt gate knows only the unfamiliar kinds that it was shown."""
    distance, others = pairs["novelty"][:, 0], pairs["novelty"][:, 1:].mean(1)
    furthest = np.where(pairs["kinds"] > 1, _DISTANCE_FROM, _LONE_DISTANCE_FROM)
    room = np.minimum(furthest - distance, _OTHER_SIGNS_FROM - others)
    return expit(_STEEPNESS * room) * (pairs["kind"] != NO_KIND)


def is_familiar(pairs: Features) -> np.ndarray:
    return familiarity(pairs) >= 0.5


def is_reference_unlike(pairs: Features) -> np.ndarray:
    return pairs["mismatch"][:, 0] > _MISMATCH_FROM


def is_beyond_the_embedding(pairs: Features) -> np.ndarray:
    """Where the reference's own n-grams serve better: its texts are more alike than in any trial, or they are
    unfamiliar to an embedding of one kind of text, which has never seen how kinds differ."""
    return (pairs["narrowness"] > _NARROWEST) | (~is_familiar(pairs) & (pairs["kinds"] == 1))


def head_inputs(pairs: Features, moments: Features, kinds: int) -> Features:
    """What was not measured, for want of a reference, is given as average. No expert in use reads it."""
    count = len(pairs["kind"])
    inputs = {name: pairs.get(name, np.tile(moments[name][0], (count, 1))) for name in MEASURES}
    return inputs | {"kind": (np.eye(kinds)[pairs["kind"]] * familiarity(pairs)[:, None]).astype(np.float32)}


def without_reference(pairs: Features, experts: np.ndarray) -> np.ndarray:
    """The log odds of a mixture of the familiar and the unfamiliar expert. Other kinds of text seldom pass
    for typical of a kind, so there the familiar expert is averaged with one that never met them."""
    typical = _TYPICAL_SHARE * expit(_STEEPNESS * (_TYPICAL_UP_TO - pairs["novelty"][:, 1:].mean(1)))
    familiar, unfamiliar, *_, of_typical = experts.T.astype(np.float64)
    share, blended = familiarity(pairs), expit(familiar + typical * (of_typical - familiar))
    return logit(np.clip(share * blended + (1 - share) * expit(unfamiliar), 1e-7, 1 - 1e-7))
