"""The floor of tape: lines join the centres of the free cells, and the colour sensor follows."""
