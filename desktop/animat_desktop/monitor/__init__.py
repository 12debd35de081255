"""The monitor: a broker, a mirror of each robot, a recorder, and the server of the page."""
