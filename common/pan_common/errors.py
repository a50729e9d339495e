"""The exceptions' path in release 0.1, which programs may use. pan_verify and pan_style export them too."""

from pan_common.io.errors import PanError, UsageError

__all__ = ["PanError", "UsageError"]
