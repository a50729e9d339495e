"""A reference: unlabelled texts of the same kind as those in question, by other people."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io import limits
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of
from pan_common.text.language import language_of
from pan_common.text.overlap import apart, each_once
from pan_common.text.passages import PassageIndex, characters_by_source

FEWEST_TEXTS, MOST_TEXTS = 10, 1000
FEWEST_IN_USE = 8  # ten texts must still serve if two are copies

_COPIED_SHARE = 0.3  # of the shorter text

log = logging.getLogger(__name__)


class _Text(NamedTuple):
    digest: bytes
    name: str
    opening: str
    language: str
    length: int


class Reference:
    def __init__(
        self, texts: Sequence[tuple[str, str]], clean: Callable[[str], str], source: str = "The reference"
    ) -> None:
        """`texts` are names with their texts. Their order does not matter, nor does a text given twice."""
        limits.check(len(texts), MOST_TEXTS, "texts", source)
        distinct: dict[bytes, tuple[str, str]] = {}
        for name, raw in texts:
            if len(text := clean(raw)) >= SHORTEST_PASSAGE:
                distinct.setdefault(hashlib.sha256(text.encode()).digest(), (name, raw))
        digests = sorted(distinct)
        rests = dict(zip(digests, each_once([distinct[digest][1] for digest in digests]), strict=True))
        originals = [digest for digest in digests if not rests[digest].is_copy]
        if any(
            rests[digest].passages for digest in originals
        ):  # such as a worksheet's questions: nobody's own
            unshared = apart([[distinct[digest][1]] for digest in originals])
            rests |= {digest: rest for digest, (rest,) in zip(originals, unshared, strict=True)}
        own = {digest: clean(rests[digest].text) for digest in originals}
        own = {digest: text for digest, text in own.items() if len(text) >= SHORTEST_PASSAGE}
        if len(own) < FEWEST_TEXTS:
            raise UsageError(
                f"{source} is too small: it needs {FEWEST_TEXTS} different texts of {SHORTEST_PASSAGE} "
                f"characters or more, each by another person, and has {len(own)}."
            )
        if sharing := sorted(distinct[digest][0] for digest, rest in rests.items() if rest.passages):
            log.info("%s repeats some passages; left out of %s", source, some_of(sharing))
        self._texts = [
            _Text(digest, distinct[digest][0], text[:LONGEST_PASSAGE], language_of(text), len(text))
            for digest, text in own.items()
        ]
        self._index = PassageIndex(list(own.values()))
        self.fingerprint = hashlib.sha256(repr([text[:2] for text in self._texts]).encode()).hexdigest()

    @property
    def openings(self) -> list[tuple[str, str]]:
        """Each text's name, and as much of it as is used."""
        return [(text.name, text.opening) for text in self._texts]

    def serving(self, texts: Sequence[str], language: str) -> tuple[list[str], list[str]]:
        """The texts that can serve some clean ones, and the names of those that are copies of them."""
        copies = {
            number
            for text in texts
            for number, shared in characters_by_source(
                self._index.passages_of(text, range(len(self._texts)))
            ).items()
            if shared >= _COPIED_SHARE * min(len(text), self._texts[number].length)
        }
        others = (text for number, text in enumerate(self._texts) if number not in copies)
        usable = [text.opening for text in others if text.language == language]
        return usable, sorted(self._texts[number].name for number in copies)
