"""Limits on a document, beside those on any text. docs/reading.md states them."""

MAX_BYTES = 500_000_000  # a file, unpacked if it is a zip, with its pictures and attachments
MAX_MARKUP_BYTES = 50_000_000  # parsed, it takes ten times as much memory or more
MAX_LINES = 200_000
MAX_ELEMENTS = 2_000_000  # of HTML and XML, or the groups and control words of rich text
MAX_MARKS = 500_000  # of LaTeX and Markdown, whose parsers are slower
MAX_PAGES = 5_000
MAX_DEPTH = 256  # of markup within markup; libxml2 has the same limit
MAX_SECONDS = 180
