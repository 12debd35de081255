"""Experiments over many seeds, and the report that sets their results beside the papers'."""
