"""Tasks of animal learning, and the peers that are measured on them."""
