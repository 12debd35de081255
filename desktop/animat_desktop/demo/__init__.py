"""The demo: two simulated robots, and the people and captions that tell their stories."""
