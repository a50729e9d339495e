"""pan-style train."""

from collections.abc import Sequence
from pathlib import Path

from pan_common.recipes import load_recipe
from pan_common.training_run import Trained, TrainingRun, run_training, two_core_seconds

_TOKENS_PER_DOCUMENT, _UNITS_PER_DOCUMENT = 430, 11  # in PAN 2022


def train(recipe: str | Path, data: Sequence[Path], output: Path, encoder: Path | None = None) -> None:
    """Resumes where an earlier call with the same arguments stopped."""
    run_training("pan_style", _train, recipe, data, output, encoder)


def _train(run: TrainingRun) -> Trained:
    from pan_style import bbcg_training, document_training

    return {"bbcg": bbcg_training, "document": document_training}[run.recipe["network"]].train(run)


def estimate_seconds(recipe: str | Path, problems: int) -> float:
    """Roughly, on two cores."""
    settings = load_recipe("pan_style", recipe)
    documents = min(problems, settings["data"]["most_documents"] or problems)
    training = settings["training"]
    if settings["network"] == "document":
        head = 0.003 * documents * (training["epochs"] + settings.get("with_bert", {}).get("epochs", 0))
    elif settings["joined_after_bert"]:
        head = 0.05 * documents * training["epochs"]
    else:
        pairs = documents * _UNITS_PER_DOCUMENT * training["epochs"]
        pairs = min(pairs, training["most_steps"] * training["batch_size"] or pairs)
        return two_core_seconds(settings, tuned_tokens=256 * pairs)
    return head + two_core_seconds(settings, encoded_tokens=documents * _TOKENS_PER_DOCUMENT)
