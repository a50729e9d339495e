"""The embedding without punctuation and case, which are often an editor's."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from pan_common.embedding.embedding import LanguageEmbedding
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.embedding.tally import Tally
from pan_common.embedding.vocabulary import VIEWS, Vocabulary
from pan_common.text.habits import view_buckets

_LAST_MARK, _LAST_LETTER = 0x1FBFF, 0xFFFF  # code points
_GAP_IN_UNSPACED = re.compile("(?<=[\u3041-\u9fff]) (?=[\u3041-\u9fff])")


def bare(text: str) -> str:
    """A clean text's words, in lower case. An apostrophe inside one is spelling, and stays."""
    return _GAP_IN_UNSPACED.sub("", " ".join(text.lower().translate(_marks()).split()))


class WordsOnlyEmbedding(LanguageEmbedding):
    @cached_property
    def space(self) -> Space:
        """Every bare text lacks the other habits, so left in they would make all such texts alike."""
        whole = LanguageEmbedding(self.weights, self.prefix).space
        kept = _of_bare_words(whole.vocabulary)
        return replace(
            _reading_bare(whole),
            scale=whole.scale * kept,
            nuisance_axes=whole.nuisance_axes * kept,
            tuned_gain=whole.tuned_gain * kept,
        )


def words_only_space(texts: Sequence[str]) -> Space:
    """As `space_of_collection`."""
    return _reading_bare(space_of_collection(list(map(bare, texts))))


class _BareVocabulary(Vocabulary):
    def tallies(self, texts: Iterable[str]) -> list[Tally]:
        return super().tallies(bare(text) or " " for text in texts)

    def topic_free(self, text: str) -> dict[int, tuple[str, str]]:
        return super().topic_free(bare(text))


def _reading_bare(space: Space) -> Space:
    known = space.vocabulary
    return replace(space, vocabulary=_BareVocabulary(known.small_words, known.buckets, known.views))


@cache
def _marks() -> dict[int, str]:
    points = (point for point in range(_LAST_MARK) if unicodedata.category(chr(point))[0] in "PS")
    return {point: " " for point in points if point != ord("'")}


def _of_bare_words(vocabulary: Vocabulary) -> np.ndarray:
    """Which columns are single words, or runs of small letters. A vocabulary holds only hashes, so runs are
    found by trying each letter after each shorter run."""

    def buckets(text: str, view: tuple[str, int]) -> np.ndarray:
        return view_buckets(text, [view], vocabulary.small_words)[0]

    kept = vocabulary.views == VIEWS.index(("words", 1))
    kept &= ~np.isin(vocabulary.buckets, buckets(" ".join(map(chr, _marks())), ("words", 1)))
    signs = map(chr, range(_LAST_LETTER))
    runs = [sign for sign in signs if unicodedata.category(sign) in ("Ll", "Lo", "Mn", "Mc")]
    letters: list[str] = []
    for size in (size for kind, size in VIEWS if kind == "characters"):
        found = buckets("".join(runs), ("characters", size))[::size]
        in_view = vocabulary.views == VIEWS.index(("characters", size))
        kept |= in_view & np.isin(vocabulary.buckets, found)
        runs = [runs[number] for number in np.flatnonzero(np.isin(found, vocabulary.buckets[in_view]))]
        letters = letters or runs
        runs = [run + letter for run in runs for letter in letters]
    return kept
