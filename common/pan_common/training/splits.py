"""Seeded splits that do not depend on the order or the size of the data."""

import hashlib


def hash_fraction(key: str, seed: int) -> float:
    """A number in [0, 1) that is as good as random, and the same for the same author or document."""
    digest = hashlib.sha256(f"{seed} {key}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:6]) / 2**48
