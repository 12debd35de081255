"""What the maze benchmarks share: the peers, the changing mazes, and the options."""
