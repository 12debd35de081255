"""What lasts on the brick's card: the settings in `robot.ini`, and the memory."""

SETTINGS_FILE = "robot.ini"
MEMORY_FILE = "memory.animat"
