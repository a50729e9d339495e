"""Recipes that a release saved, in today's keys."""

import logging
from collections.abc import Mapping
from typing import Any

from pan_common.training.recipes import read_recipe_file, table_of, without_keys

log = logging.getLogger(__name__)

Tables = Mapping[str, Any]


def migrated(tables: Tables, already_trained: bool) -> Tables:
    if tables.get("network") == "profile":
        return _to_answer(tables) if already_trained else _as_contrastive(tables)
    if tables.get("network") == "contrastive" and "head" in tables:  # release 0.2's, with learnt heads
        trials = without_keys(table_of(tables, "trials"), "pools")
        embedding = without_keys(table_of(tables, "embedding"), "author_axes")
        return without_keys(tables, "head") | {"trials": trials, "embedding": embedding}
    return tables


def _to_answer(profile: Tables) -> Tables:
    return {key: profile[key] for key in ("network", "seed", "encoder") if key in profile} | {
        "fragments": table_of(profile, "bert").get("fragments", 1),
        "head_width": table_of(profile, "head").get("width"),
    }


def _as_contrastive(profile: Tables) -> Tables:
    """`fast`, with the settings that mean the same in both networks."""
    log.warning("the recipe is for release 0.1's network, profile; training contrastive in its place")
    fast, stylometry = read_recipe_file("pan_verify", "fast")[1], table_of(profile, "stylometry")
    habits = stylometry.get("habits")
    embedding = {
        "habits": min(max(habits, 100), 40_000) if type(habits) is int else habits,
        "whitened_rank": stylometry.get("wccn_rank", stylometry.get("topic_axes")),
    }
    return without_keys(fast, "kinds", "languages") | {
        "seed": profile.get("seed"),
        "embedding": without_keys(fast["embedding"], "other_habits") | embedding,
    }
