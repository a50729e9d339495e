"""Release 0.2's inspector, which had a scanner and judges, as today's code reads it. No file changes."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from pan_common.artifacts.language_files import EMBEDDING
from pan_common.artifacts.model_folder import SCORING
from pan_common.artifacts.weights import prefixed, under
from pan_common.embedding.embedding import Weights
from pan_common.embedding.space import PARTS
from pan_common.scoring.scorer import Scorer
from pan_common.training.recipes import read_recipe_file, table_of, without_keys
from pan_style.networks.inspector.context import PROBE
from pan_style.networks.inspector.passages import PASSAGE_THRESHOLD
from pan_style.networks.inspector.weighing import REGRESSION, THRESHOLD

Tables = Mapping[str, Any]


def migrated_weights(old: Weights) -> Weights:
    """It keeps its embedding and its probe, with the general scorer and a general weighing of a change, which
    must not change. Its error rates were another method's."""
    if REGRESSION in old:
        return old
    weighing = json.loads(files(__package__).joinpath("general.json").read_bytes())
    # Its probe read a part of length 1, and had no intercept.
    probes = {
        PROBE.format(code): np.append(own * len(PARTS) ** 0.5, 0)[None]
        for code, own in under(PROBE.format(""), old).items()
    }
    return (
        prefixed(f"{EMBEDDING}/", under(f"{EMBEDDING}/", old))
        | prefixed(SCORING, Scorer.general().weights)
        | probes
        | {name: np.array(weighing[name], np.float32) for name in (REGRESSION, THRESHOLD, PASSAGE_THRESHOLD)}
    )


def migrated_recipe(tables: Tables, already_trained: bool) -> Tables:
    if tables.get("network") != "inspector" or "scanner" not in tables:
        return tables
    today = read_recipe_file("pan_style", "inspector")[1]
    data, embedding, trials = (table_of(tables, name) for name in ("data", "embedding", "trials"))
    if "generated" in tables:
        by_a_probe = {"false_alarms": table_of(today, "generated")["false_alarms"]}
        tables = {**tables, "generated": by_a_probe | dict(table_of(tables, "generated"))}
    return without_keys(tables, "scanner", "judge") | {
        "data": without_keys(data, "same_kind"),
        "embedding": without_keys(embedding, "author_axes"),
        "trials": today["trials"] | {"folds": trials.get("folds")},
        "documents": {
            "count": trials.get("calibration_documents"),
            "false_alarms": trials.get("false_alarms"),
            "false_alarms_in_one_work": trials.get("false_alarms"),
            "same_kind": data.get("same_kind"),
        },
    }
