"""Keeping one's place on a floor of square cells, with two wheels and one sonar."""
