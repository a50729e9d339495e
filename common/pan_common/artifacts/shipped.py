"""The models and recipes that come with a system, by name."""

import logging
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

log = logging.getLogger(__name__)


def shipped_models(package: str) -> dict[str, Path]:
    home = Path(str(files(package)))
    installed, checkout = home / "models", home.parents[1] / "models" / package.removeprefix("pan_")
    configs = (installed if installed.is_dir() else checkout).glob("*/config.json")
    return {config.parent.name: config.parent for config in sorted(configs)}


def shipped_recipes(package: str) -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(str(files(package)), "recipes").glob("*.toml"))}


def shipped_or_path(given: str | Path, shipped: Mapping[str, Path], what: str) -> Path:
    """A bare name means the shipped one wherever the program runs, with a warning if it hides the user's."""
    if not isinstance(given, str) or given not in shipped:
        return Path(given)
    own, ours = Path(given), shipped[given]
    if (own.is_dir() if ours.is_dir() else own.is_file()) and not own.samefile(ours):
        log.warning(f"taking the shipped {what} {given}, not {own.absolute()}; write ./{given} for that one")
    return ours
