"""Where mazes come from: the text notation, the generator, and the built-in files."""
