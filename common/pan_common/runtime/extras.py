"""Whether the extras that run networks are installed, found out without importing them."""

from importlib.util import find_spec

from pan_common import DISTRIBUTION
from pan_common.io.errors import UsageError

_PACKAGES = {"openvino": ["openvino"], "keras": ["keras", "keras_nlp", "tensorflow", "openvino"]}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _PACKAGES[extra]))


def require_extra(extra: str, needed_by: str) -> None:
    if not has_extra(extra):
        raise UsageError(f"{needed_by} needs an extra that is not installed: {install_command(extra)}")


def install_command(extra: str) -> str:
    return f"pip install '{DISTRIBUTION}[{extra}]'"
