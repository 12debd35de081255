"""What lasts on the brick's card: the settings in `robot.ini`, the memory and the logs."""

SETTINGS_FILE = "robot.ini"
MEMORY_FILE = "memory.animat"
LOGS_FOLDER = "logs"
