"""A model folder's README.md."""

from collections.abc import Mapping

from pan_common.artifacts.model_folder import RECIPE


def card(name: str, facts: Mapping[str, object]) -> str:
    rows = "".join(f"- {key}: `{str(value).replace('`', '')}`\n" for key, value in facts.items())
    return f"# Model `{name}`\n\n{rows}\nEvery setting is in `{RECIPE}`. The terms of its data apply to it.\n"
