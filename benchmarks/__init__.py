"""Speed, memory and agreement, as ratios between commands run side by side. See `make bench`."""
