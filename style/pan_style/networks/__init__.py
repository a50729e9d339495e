"""One folder a network, and the decoding that they share. `registry.py` lists them."""
