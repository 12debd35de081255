"""The few names that mean something to the mind, though not to either learner."""

ACTIONS = ("N", "E", "S", "W")
FOOD = "food"
OBSTACLE = "obstacle"

#: An outcome is expected, and responded to, above this probability (Salotti, section 3).
THRESHOLD = 0.5
