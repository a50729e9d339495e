"""What the two command lines share. Only commands import it."""
