"""A model folder's README.md."""

import re
from collections.abc import Mapping
from typing import Any

from pan_common.artifacts.model_folder import RECIPE


def card(name: str, facts: Mapping[str, object], provenance: Mapping[str, Any]) -> str:
    return (
        f"# Model `{name}`\n\n{fact_list(facts)}\n"
        f"Every setting is in `{RECIPE}`. The terms of its data apply to it.\n\n"
        f"{provenance_section(provenance)}"
    )


def fact_list(facts: Mapping[str, object]) -> str:
    return "".join(f"- {key}: {_code(value)}\n" for key, value in facts.items())


def facts_on(text: str) -> dict[str, str]:
    """Reads a `fact_list` back."""
    return dict(re.findall(r"(?m)^- (.+): `([^`]*)`$", text))


def provenance_section(provenance: Mapping[str, Any]) -> str:
    code = provenance["code"]
    commit = f", commit `{code['commit']}`" if "commit" in code else ""
    changes = " with uncommitted changes" if code.get("dirty") else ""
    versions = ", ".join(f"{name} {version}" for name, version in provenance["versions"].items())
    names = (_code(data["name"]).replace("|", r"\|") for data in provenance["data"])
    rows = "".join(
        f"| {n} | `{data['sha256']}` |\n" for n, data in zip(names, provenance["data"], strict=True)
    )
    return (
        f"## Provenance\n\nMade by pan-authorship {code['version']}{commit}{changes}.\n"
        f"It ran on {versions}.\n\n"
        f"| Data | SHA-256 |\n| --- | --- |\n{rows}"
    )


def _code(value: object) -> str:
    return "`" + " ".join(str(value).replace("`", "").splitlines()) + "`"
