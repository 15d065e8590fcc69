"""One file for each wire protocol. `registry.py` lists them."""
