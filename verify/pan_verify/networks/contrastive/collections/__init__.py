"""Attribution and grouping: cosines within a collection, and the small heads that weigh them."""
