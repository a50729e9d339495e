"""One module a command. `cli.py` declares their flags."""
