"""People's own documents, as paragraphs of prose."""

from pan_common.documents.corpus_reading import CorpusText, read_corpus
from pan_common.documents.document import Document
from pan_common.documents.reading import read_document

__all__ = ["CorpusText", "Document", "read_corpus", "read_document"]
