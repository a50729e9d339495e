"""The page and the plots that every report is made of."""
