"""Limits on a document, beside those on any text. docs/documents.md states them."""

MAX_BYTES = 500_000_000  # a .pdf, or a .docx once unpacked, pictures included
MAX_XML_BYTES = 50_000_000  # parsed, it takes ten times as much memory or more
MAX_LINES = 200_000
MAX_PAGES = 5_000
