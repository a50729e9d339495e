"""PAN's measures, scoring files with them, and fitting a calibration to them."""
