"""Typography, sentences, n-grams, language."""
