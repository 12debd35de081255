"""What is learned, as records: the file that keeps them, and checkpoints to go back to."""
