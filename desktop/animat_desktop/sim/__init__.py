"""The rover on a floor, in continuous space."""
