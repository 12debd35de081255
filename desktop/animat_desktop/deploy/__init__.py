"""Getting the program onto bricks, and their memories and telemetry back, over ssh."""
