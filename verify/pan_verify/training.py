"""pan-verify train."""

from collections.abc import Sequence
from pathlib import Path

from pan_common.recipes import load_recipe
from pan_common.training_run import Trained, TrainingRun, run_training, two_core_seconds

_TOKENS_PER_FRAGMENT_PAIR, _TOKENS_PER_TEXT = 225, 5000  # in PAN 2020


def train(recipe: str | Path, data: Sequence[Path], output: Path, encoder: Path | None = None) -> None:
    """Resumes where an earlier call with the same arguments stopped."""
    run_training("pan_verify", _train, recipe, data, output, encoder)


def _train(run: TrainingRun) -> Trained:
    if run.recipe["network"] == "peng21":
        from pan_verify.peng21_training import train
    else:
        from pan_verify.profile_training import train
    return train(run)


def estimate_seconds(recipe: str | Path, problems: int) -> float:
    """Roughly, on two cores."""
    settings = load_recipe("pan_verify", recipe)
    if settings["network"] != "peng21":
        texts = min(2 * problems, settings["data"]["most_texts"])
        return 0.15 * texts + two_core_seconds(settings, encoded_tokens=texts * _TOKENS_PER_TEXT)
    pairs, tuning = min(problems, settings["data"]["most_given_pairs"] or problems), settings["fine_tuning"]
    tuned = pairs * settings["fragments"] * tuning["epochs"]
    tuned = min(tuned, tuning["most_steps"] * tuning["batch_size"] or tuned)
    encoded = pairs * settings["head"]["fragments"]
    return two_core_seconds(settings, encoded * _TOKENS_PER_FRAGMENT_PAIR, 256 * tuned)
