"""Reads --reference."""

from collections.abc import Callable
from pathlib import Path

from pan_common.documents.folders import files_in, read_each
from pan_common.embedding.reference import FEWEST_TEXTS, MOST_TEXTS, Reference
from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.inputs import open_input
from pan_common.io.own_output import is_own_output


def read_reference(path: Path | None, encoding: str, clean: Callable[[str], str]) -> Reference | None:
    if path is None:
        return None
    source = f"The reference {path}"
    with open_input(path) as folder:
        if not folder.is_dir():
            raise UsageError(f"{source} is one file. Name a folder of {FEWEST_TEXTS} or more documents.")
        files = [file for file in files_in(folder) if not is_own_output(file)]
        try:
            limits.check(len(files), MOST_TEXTS, "files", source)
        except LimitError as error:
            raise UsageError(str(error)) from error
        return Reference([(d.name, d.text) for d in read_each(files, folder, encoding)], clean, source)
