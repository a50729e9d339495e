"""A style embedding in all of its languages, and its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from pan_common.artifacts.language_files import EMBEDDING
from pan_common.embedding.kinds import Kinds
from pan_common.embedding.space import Space
from pan_common.embedding.tally import Counted
from pan_common.embedding.vectors import rates_of
from pan_common.embedding.vocabulary import Vocabulary

Weights = Mapping[str, np.ndarray]

_IN_EIGHT_BITS = {"nuisance_axes", "tuned_down", "tuned_up", "axes"}
_ROW_SCALES = "_row_scales"


@dataclass(frozen=True)
class LanguageEmbedding:
    """Unpacked when it is first used, since most runs need one language."""

    weights: Weights
    prefix: str

    @cached_property
    def space(self) -> Space:
        given = {"vocabulary": self._unpack(Vocabulary)}
        if f"{self.prefix}/space/tuned_gain" not in self.weights:
            given |= _untuned(
                *(self._array(f"{self.prefix}/space/{n}") for n in ("nuisance_axes", "shrinkage"))
            )
        return self._unpack(Space, **given)

    @cached_property
    def kinds(self) -> Kinds:
        return self._unpack(Kinds)

    def likeness(self, texts: Sequence[Counted]) -> np.ndarray:
        """`Kinds.likeness` of each text's middle passage."""
        middles = [own[len(own) // 2] for own in (text.passages() for text in texts)]
        return self.kinds.likeness(rates_of(middles, len(self.space.vocabulary)))

    def _unpack(self, kind: type[Any], **given: Any) -> Any:
        prefix = f"{self.prefix}/{kind.__name__.lower()}"
        names = [field.name for field in fields(kind) if field.name not in given]
        return kind(**given, **{name: self._array(f"{prefix}/{name}") for name in names})

    def _array(self, name: str) -> np.ndarray:
        array = self.weights[name]
        if name + _ROW_SCALES in self.weights:
            return array * self.weights[name + _ROW_SCALES]
        return array.astype(np.float32) if array.dtype == np.float16 else array


def languages_of(weights: Weights) -> dict[str, LanguageEmbedding]:
    codes = sorted({name.split("/")[1] for name in weights if name.startswith(f"{EMBEDDING}/")})
    return {code: LanguageEmbedding(weights, f"{EMBEDDING}/{code}") for code in codes}


def kinds_in(embedding: LanguageEmbedding | None) -> int:
    return len(embedding.weights[f"{embedding.prefix}/kinds/corpora"]) if embedding else 0


def packed(language: str, space: Space, kinds: Kinds) -> dict[str, np.ndarray]:
    weights: dict[str, np.ndarray] = {}
    implied = _untuned(space.nuisance_axes, space.shrinkage)
    is_untuned = all(np.array_equal(getattr(space, name), array) for name, array in implied.items())
    for holder in (space.vocabulary, space, kinds):
        for field in (field for field in fields(holder) if not (is_untuned and field.name in implied)):
            name = f"{EMBEDDING}/{language}/{type(holder).__name__.lower()}/{field.name}"
            array = getattr(holder, field.name)
            if field.name in _IN_EIGHT_BITS:
                scales = (np.abs(array).max(-1, keepdims=True) / 127 + 1e-12).astype(np.float32)
                weights |= {name: np.rint(array / scales).astype(np.int8), name + _ROW_SCALES: scales}
            elif isinstance(array, np.ndarray):
                weights[name] = array.astype(np.float16) if array.dtype.kind == "f" else array
    return weights


def _untuned(axes: np.ndarray, shrinkage: np.ndarray) -> dict[str, np.ndarray]:
    """The tuned part before any training, which need not be stored."""
    gain = np.ones(axes.shape[1], np.float32)
    return {"tuned_down": axes, "tuned_up": axes * shrinkage[:, None], "tuned_gain": gain}
