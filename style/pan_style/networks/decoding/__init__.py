"""From the probabilities of pairs to answers about a whole document."""
