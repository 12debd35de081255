"""The expectancy model in a grid world: schedules, their runs, and their summaries."""
