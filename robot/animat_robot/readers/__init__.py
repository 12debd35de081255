"""Tag readers. `reader.Reader` is the interface, and `finder.KINDS` lists those that have it."""
