"""A corpus's texts as works, so that no piece of one is tried against its own rest."""

from collections import defaultdict
from collections.abc import Sequence

from pan_common.documents.collection import TextCollection
from pan_common.documents.finding import Found


def works_by_writer(files: Sequence[Found], read: TextCollection) -> dict[str, dict[str, str]]:
    """Each under the name of its first piece."""
    works = defaultdict(list)
    for file in files:
        if file.writer and file.name in read.texts:
            works[file.writer, file.whole_work].append(file.name)
    by_writer: dict[str, dict[str, str]] = {}
    for (writer, _), names in works.items():
        by_writer.setdefault(writer, {})[names[0]] = "\n".join(read.texts[name] for name in names)
    return by_writer
