"""A `contrastive` folder from before format 3, as today's code reads it. Nothing on disk changes."""

from dataclasses import replace

import numpy as np

from pan_common.artifacts.model_folder import SCORING, ModelFolder
from pan_common.artifacts.weights import prefixed, under
from pan_common.scoring.scorer import BOUNDS, Basis, Scorer
from pan_verify.networks.calibration import KINDS
from pan_verify.networks.evidence import LANGUAGES


def migrated(model: ModelFolder) -> ModelFolder:
    """The general scorer takes the place of its heads. Their held-out scores go with them, since they are
    another method's error rates."""
    old = model.weights
    if model.recipe.get("network") != "contrastive" or under(SCORING, old):
        return model
    scorer, surest = dict(Scorer.general().weights), old["surest_unfamiliar"]
    scorer[BOUNDS][Basis.UNFAMILIAR_KIND] = scorer[BOUNDS][Basis.UNFAMILIAR_KIND].clip(-surest, surest)
    kept = {name: old[name] for name in (KINDS, LANGUAGES, "slope", "intercept", "doubt_from", "doubt_to")}
    return replace(
        model,
        weights=prefixed("embedding/", under("embedding/", old))
        | kept
        | {"is_users": np.isinf(surest)}  # `calibrate` lifted the hold
        | prefixed(SCORING, scorer),
    )
