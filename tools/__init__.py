"""What the Makefile runs to build and submit the images. Not part of the wheel."""
