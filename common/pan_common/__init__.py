"""What pan_verify and pan_style share. Nothing here is public API."""

DISTRIBUTION = "pan-authorship"
