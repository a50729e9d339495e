"""A corpus's texts as works, so that no piece of one is tried against its own rest."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from pan_common.documents.collection import TextCollection
from pan_common.documents.finding import Found


def works_by_writer(files: Sequence[Found], read: TextCollection) -> dict[str, dict[str, str]]:
    """Each under the name of its first piece."""
    by_writer = defaultdict(list)
    for file in files:
        if file.writer and file.name in read.texts:
            by_writer[file.writer].append(file)
    return {
        writer: {pieces[0].name: "\n".join(read.texts[p.name] for p in pieces) for pieces in _works(own)}
        for writer, own in by_writer.items()
    }


def _works(files: Sequence[Found]) -> list[list[Found]]:
    """Rows with one `work` are one, and so are the files of a subfolder in a writer's folder."""
    works = defaultdict(list)
    for file in files:
        works[file.work if file.held is not None else PurePosixPath(file.work).parts[:2]].append(file)
    return list(works.values())
