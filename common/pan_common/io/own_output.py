"""Recognises the reports and tables that our commands write, which people leave beside their documents."""

from pathlib import Path

from pan_common.io.spreadsheet import MARK, cells

ATTRIBUTION_COLUMNS = ("file", "author", "none")
MATRIX_CORNER = "log likelihood ratio"

_OPENINGS = (
    f"{MARK}{cells(ATTRIBUTION_COLUMNS)},".encode(),
    f"{MARK}{cells([MATRIX_CORNER])},".encode(),
    b'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'",
)


def is_own_output(path: Path) -> bool:
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with path.open("rb") as file:
            return file.read(max(map(len, _OPENINGS))).startswith(_OPENINGS)
    except OSError:
        return False
