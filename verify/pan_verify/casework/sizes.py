"""The largest collections that attribution and grouping take. docs/formats.md states them."""

MOST_GROUPED = 10_000  # texts; the table of their pairs grows with the square
MOST_CANDIDATES = 2_000
MOST_KNOWN_TEXTS = 50_000
MOST_QUESTIONED = 50_000
MOST_RANKED = 10_000_000  # questioned texts times candidates; each has its probability
MOST_CHARACTERS = 300_000_000  # in all the texts of one call
