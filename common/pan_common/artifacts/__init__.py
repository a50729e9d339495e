"""Model folders, weights, cards and what is shipped."""
