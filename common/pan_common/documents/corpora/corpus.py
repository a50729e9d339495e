"""A corpus as it was found, before its texts are read."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pan_common.documents.finding import Found, count_documents
from pan_common.io.display import counted

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    name: str
    texts: list[Found]
    """With what cannot be read, so that it is named."""

    origin: str
    """What told the texts and their writers apart, in words."""

    subfolders: Sequence[str] = ()
    """Each is a writer, even if it is empty."""

    doubts: Mapping[str, str] = field(default_factory=dict)
    """Where it could have been read another way: a sentence for each, by the name of its limit."""

    remark: str = ""

    @property
    def by_writer(self) -> dict[str, list[Found]]:
        writers: dict[str, list[Found]] = {name: [] for name in self.subfolders}
        for text in self.texts:
            if text.writer:
                writers.setdefault(text.writer, []).append(text)
        return writers

    @property
    def writers(self) -> list[str]:
        """Those with a document."""
        return [name for name, own in self.by_writer.items() if count_documents(own)]

    def announce(self) -> None:
        if texts := count_documents(self.texts):
            writers = f"{counted(len(self.writers), 'writer')}, " if self.writers else ""
            counts = f"{writers}{counted(texts, 'text')}"
            log.info("%s", f"{self.name}: {counts}, from {self.origin}. {self.remark}".rstrip())
            for doubt in self.doubts.values():
                log.warning("%s", doubt)
