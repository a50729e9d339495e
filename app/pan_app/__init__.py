"""A page in the browser for the questions that pan-verify and pan-style answer about people's own texts."""
