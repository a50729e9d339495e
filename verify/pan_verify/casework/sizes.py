"""The largest collections that the commands take. docs/formats.md states them."""

MOST_GROUPED = 10_000  # texts; the table of their pairs grows with the square
MOST_RESAMPLED = 600  # texts in a language, for the support of branches
MOST_CANDIDATES = 2_000
MOST_KNOWN_TEXTS = 50_000
MOST_QUESTIONED = 50_000
MOST_SCREENED = 5_000
MOST_RANKED = 10_000_000  # questioned texts times candidates; each has its probability
MOST_CHARACTERS = 300_000_000  # in all the texts of one call
