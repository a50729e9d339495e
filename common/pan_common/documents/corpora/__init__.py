"""Corpora: which texts a folder, a table, a chat or a mailbox holds, and whose they are."""
