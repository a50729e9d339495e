"""PAN's files and the training corpora."""
