"""The few names that mean something to the mind, though not to either learner."""

ACTIONS = ("N", "E", "S", "W")
FOOD = "food"
OBSTACLE = "obstacle"

#: An outcome is expected, and responded to, above this probability (Salotti, section 3).
THRESHOLD = 0.5

FEEDER = "feeder"  # The note of the place where it was last fed.

# Notes of what weighs on the costs just now, so that a mirror's policy map is the robot's own.
RISKS = "risks"  # [place, action, chance] for each move that a cue has warned of.
FATIGUE = "fatigue"  # The level of each of ACTIONS.
