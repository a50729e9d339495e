"""PAN's measures, and scoring files with them."""
