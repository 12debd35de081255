"""The learning core. It runs on the brick's Python 3.5 and uses no I/O, clock or library."""
