"""The style embedding: from a text to a vector that lies near those of its author's other texts."""
