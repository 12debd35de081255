"""Tag readers. `reader.Reader` is the interface, and the catalogue lists those that have it."""
