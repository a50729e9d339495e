"""Files, archives, limits, errors and messages."""
