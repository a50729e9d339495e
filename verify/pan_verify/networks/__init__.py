"""One folder a network. `registry.py` lists them."""
