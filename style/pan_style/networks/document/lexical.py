"""What each two units share: words, spellings, and shapes of words and punctuation."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pan_common.text.ngrams import TOKEN, code_points, ngram_hashes, token_codes
from pan_common.text.typography import uniform

_BUCKET_BITS = 20
_RARITY_STEPS = 16  # levels of a byte for each unit of log frequency
_SHAPES = [(re.compile(r"[a-z]+"), "a"), (re.compile(r"[A-Z]+"), "A"), (re.compile(r"\d+"), "9")]

LEXICAL_WIDTH = 7 * 4  # views of a unit, times measures of each


def views(typed: str) -> list[np.ndarray]:
    """The unit as seven bags of hashed items."""
    plain = uniform(typed)
    tokens = TOKEN.findall(plain)
    lowered = [token.lower() for token in tokens]
    words = token_codes(lowered)
    shape = typed
    for pattern, symbol in _SHAPES:
        shape = pattern.sub(symbol, shape)
    bags = [
        ngram_hashes(words, 1),
        ngram_hashes(words, 2),
        ngram_hashes(token_codes([f"{word[:5]}-" for word in lowered if len(word) > 3]), 1),
        ngram_hashes(token_codes([f"^{token}" for token in tokens[1:] if not token.islower()]), 1),
        ngram_hashes(code_points(f" {plain} "), 4),
        ngram_hashes(code_points(typed), 2),
        ngram_hashes(code_points(f"\n{shape}\n"), 3),
    ]
    return [(bag >> np.uint64(64 - _BUCKET_BITS)).astype(np.int32) for bag in bags]


def fit_rarity(typed_units: Iterable[str]) -> np.ndarray:
    """Each bucket's inverse document frequency."""
    holders, total = np.ones(1 << _BUCKET_BITS), 1
    for typed in typed_units:
        holders[np.concatenate(views(typed))] += 1
        total += 1
    return np.rint(np.log((total + 1) / holders) * _RARITY_STEPS).clip(0, 255).astype(np.uint8)


def lexical_features(typed_units: Sequence[str], rarity: np.ndarray) -> np.ndarray:
    """Shape (units, units, LEXICAL_WIDTH)."""
    count, features = len(typed_units), []
    for bags in zip(*map(views, typed_units), strict=True):
        items, columns = np.unique(np.concatenate(bags), return_inverse=True)
        cells = np.repeat(np.arange(count), [len(bag) for bag in bags]) * len(items) + columns
        uses = np.bincount(cells, minlength=count * len(items)).reshape(count, -1).astype(np.float32)
        used = np.minimum(uses, 1)
        holders = used.sum(0)
        weight = rarity[items].astype(np.float32) / _RARITY_STEPS
        weighted = np.sqrt(uses) * weight
        features += [
            _cosines(weighted),
            _cosines(weighted * np.log((count + 1) / holders)),  # what the whole document uses says little
            np.log1p((used * weight**2 / holders) @ used.T / 10) / 4,
            np.log1p((used * weight * (holders == 2)) @ used.T / 3) / 4,
        ]
    return np.stack(features, -1) * (1 - np.eye(count, dtype=np.float32))[:, :, None]


def _cosines(rows: np.ndarray) -> np.ndarray:
    rows = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return np.sqrt(rows @ rows.T)  # most are near 0, where the root spreads them
