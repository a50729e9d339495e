"""People's own documents, as paragraphs of prose."""

from pan_common.documents.document import Document
from pan_common.documents.reading import read_document

__all__ = ["Document", "read_document"]
